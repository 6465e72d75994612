@import dev.semel.console.*
@param Visit visit
@param Notice page
!{String title = page.status() == 404 ? "Not found" : page.status() >= 500 ? "Not available now" : "Refused";}
@template.layout(visit = visit, title = title, content = @`
  <h1>${title}</h1>
  @template.parts.notice(notice = page)
  <p><a href="/">Go to the overview</a></p>
`)
