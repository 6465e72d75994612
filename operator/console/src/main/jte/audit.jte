@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@param PageContext context
@param AuditPageController.Listing page
!{Form query = context.query();}
@template.layout(context = context, title = "Audit log", section = "audit", content = @`
  <h1>Audit log</h1>
  @if(page.verdict() != null)
    @if(page.verdict().ok())
      <p class="notice good" role="status">The chain is whole, with ${number(page.verdict().entries())} entries. ${query.get("head").isEmpty() ? "Only an earlier head can show that its end was cut off." : "It holds the head that you gave."}</p>
    @endif
    @for(var found : page.verdict().breaks())
      <p class="notice bad" role="alert">${found.detail()} (${found.subject()}).</p>
    @endfor
  @endif
  <form class="card" action="/console/audit">
    <p>Keep the head outside the database, and check it here later: <code class="id">${page.head().toString()}</code></p>
    @template.parts.input(form = query, name = "head", caption = "An earlier head")
    <div class="actions"><button name="check" value="yes">Check the chain</button></div>
  </form>
  <form class="card" action="/console/audit">
    <div class="grid">
      @template.parts.input(form = query, name = "operator", caption = "Operator or key")
      @template.parts.input(form = query, name = "action", caption = "Action", example = "refusal")
      @template.parts.input(form = query, name = "since", caption = "Since", example = "2h, or 2026-03-01")
      @template.parts.input(form = query, name = "until", caption = "Until")
    </div>
    <div class="actions"><button class="primary">Filter</button><button formaction="/console/audit.jsonl">Download as JSON lines</button></div>
  </form>
  <section class="card">
    @if(page.entries().data().isEmpty())
      <p class="empty">No entries.</p>
    @endif
    <ul class="rows">
      @for(var entry : page.entries().data())
        <li>
          <span>${entry.operator()}: ${entry.action()}<small class="id">${entry.details().text()}</small></span>
          <span class="when">${time(entry.at())}</span>
        </li>
      @endfor
    </ul>
  </section>
  @template.parts.older(cursor = page.entries().nextCursor(), link = Links.to("/console/audit", "operator", query.get("operator"), "action", query.get("action"), "since", query.get("since"), "until", query.get("until"), "cursor", page.entries().nextCursor()))
`)
