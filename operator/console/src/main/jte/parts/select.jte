@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.view.*
@import java.util.List
@param Form form
@param String name
@param String caption
@param List<?> options
@param String blank = null
@param boolean verbatim = false
<label>${caption}
  <select name="${name}">
    @if(blank != null)<option value="">${blank}</option>@endif
    @for(Object option : options)
      <option value="${option.toString()}" selected="${option.toString().equals(form.get(name))}">${verbatim ? option.toString() : label(option)}</option>
    @endfor
  </select>
</label>
