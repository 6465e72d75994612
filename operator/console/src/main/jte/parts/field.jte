@param String name
@param String value
@param boolean isId = true
@if(value != null)
  <div><dt>${name}</dt><dd class="${isId ? "id" : null}">${value}</dd></div>
@endif
