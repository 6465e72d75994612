@import static dev.semel.console.view.DisplayFormat.*
@param Object of
<span class="tag ${tone(of)}">${label(of)}</span>
