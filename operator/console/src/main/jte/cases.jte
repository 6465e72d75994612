@import dev.semel.console.*
@import dev.semel.console.view.*
@import dev.semel.ledger.cases.CaseKind
@import dev.semel.ledger.cases.CaseState
@param PageContext context
@param CasePageController.Listing page
!{Form query = context.query();}
@template.layout(context = context, title = "Cases", section = "cases", content = @`
  <div class="heading spread">
    <h1>Cases</h1>
    <form class="filters" action="/console/cases">
      @template.parts.select(form = query, name = "state", caption = "State", options = java.util.List.of(CaseState.values()))
      @template.parts.select(form = query, name = "kind", caption = "Kind", options = java.util.List.of(CaseKind.values()), blank = "Any")
      @template.parts.select(form = query, name = "source", caption = "Source", options = page.sources(), blank = "Any", verbatim = true)
      <button>Filter</button>
    </form>
  </div>
  <section class="card">
    @if(page.cases().data().isEmpty())
      <p class="empty">No ${page.state().toString()} cases${(query.get("kind") + query.get("source")).isEmpty() ? "" : " match"}.</p>
    @else
      @template.parts.cases(cases = page.cases().data())
    @endif
  </section>
  @template.parts.older(cursor = page.cases().nextCursor(), link = Links.to("/console/cases", "state", query.get("state"), "kind", query.get("kind"), "source", query.get("source"), "cursor", page.cases().nextCursor()))
`)
