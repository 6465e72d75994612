@import static dev.semel.console.Words.*
@param Object of
<span class="tag ${tone(of)}">${label(of)}</span>
