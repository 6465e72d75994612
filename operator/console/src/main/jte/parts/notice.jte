@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.view.*
@param Notice notice
@if(!notice.text().isEmpty())
  <p class="notice ${notice.isFailure() ? "bad" : "good"}" role="${notice.isFailure() ? "alert" : "status"}">${PageWording.of(notice.text())}</p>
@endif
