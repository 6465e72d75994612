@import dev.semel.console.view.*
@param PageContext context
<input type="hidden" name="form-token" value="${context.formToken()}">
