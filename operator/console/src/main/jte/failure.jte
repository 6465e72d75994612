@import dev.semel.console.view.*
@param PageContext context
@param Notice page
!{String title = page.status() == 404 ? "Not found" : page.status() >= 500 ? "Not available now" : "Refused";}
@template.layout(context = context, title = title, unread = page.status() == 503, content = @`
  <h1>${title}</h1>
  @template.parts.notice(notice = page)
  @if(page.status() == 503 && context.reloadable())<p>This page comes back by itself.</p>@endif
  <p><a href="/">Go to the overview</a></p>
`)
