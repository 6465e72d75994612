@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.view.*
@param PageContext context
@param dev.semel.providers.diagnosis.Explanation page
@template.layout(context = context, title = "A captured request", section = "sources", content = @`
  <h1>A captured request</h1>
  <p class="notice verdict ${page.authentic() ? "good" : "bad"}">${page.source()} would ${page.authentic() ? "accept" : "refuse"} it.</p>
  <section class="card">
    @if(!page.authentic())<h2>${page.certain() ? "The cause" : "The likely cause"}: ${label(page.cause())}</h2>@endif
    <p>${PageWording.of(page.detail())}</p>
    <p class="hint">The request was neither stored nor delivered.</p>
  </section>
  <p><a href="/console/sources">Back to the sources</a></p>
`)
