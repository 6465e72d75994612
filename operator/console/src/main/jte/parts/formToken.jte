@import dev.semel.console.*
@param Visit visit
<input type="hidden" name="form-token" value="${visit.formToken()}">
