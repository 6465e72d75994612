@import static dev.semel.console.Words.*
@import dev.semel.console.*
@param Notice notice
@if(!notice.text().isEmpty())
  <p class="notice ${notice.isFailure() ? "bad" : "good"}" role="${notice.isFailure() ? "alert" : "status"}">${notice.text()}</p>
@endif
