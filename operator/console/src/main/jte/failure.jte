@import dev.semel.console.view.*
@param PageContext context
@param Notice page
!{String title = page.status() == 404 ? "Not found" : page.status() >= 500 ? "Not available now" : "Refused";}
@template.layout(context = context, title = title, content = @`
  <h1>${title}</h1>
  @template.parts.notice(notice = page)
  <p><a href="/">Go to the overview</a></p>
`)
