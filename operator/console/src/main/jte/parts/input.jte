@import dev.semel.console.view.*
@param Form form
@param String name
@param String caption
@param String example = ""
<label>${caption} <input name="${name}" value="${form.get(name)}" placeholder="${example}" spellcheck="false"></label>
