@import static dev.semel.console.view.DisplayFormat.*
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
  @if(page.rows().isEmpty())
    <section class="card"><p class="empty">No ${page.state().toString()} cases${(query.get("kind") + query.get("source")).isEmpty() ? "" : " match"}.</p></section>
  @else
    !{boolean selectable = page.state() == CaseState.OPEN && context.mayCall("POST", "/console/cases");}
    <form class="card" method="post" action="/console/cases">
      <p class="hint">${count(page.count(), page.state().toString() + " case")}</p>
      @template.parts.cases(rows = page.rows(), selectable = selectable)
      @if(selectable)
        @template.parts.formToken(context = context)
        <input type="hidden" name="kind" value="${query.get("kind")}">
        <input type="hidden" name="source" value="${query.get("source")}">
        <fieldset class="grid bulk">
          <legend>Resolve several at once</legend>
          <label class="choice"><input type="checkbox" name="all" value="yes"> All ${number(page.count())} that match, and not only those ticked</label>
          <label>Booking
            <select name="decision">
              <option value="none">Book nothing</option>
              <option value="accept">Accept the reports' lines</option>
              <option value="take_repeat">Take the repeats</option>
              <option value="succeeded">The calls succeeded</option>
              <option value="failed">The calls failed</option>
            </select>
          </label>
          <label>Why <input name="reason" required maxlength="2000"></label>
        </fieldset>
        <div class="actions"><button>Preview the effect</button></div>
      @endif
    </form>
  @endif
  @template.parts.older(cursor = page.nextCursor(), link = Links.to("/console/cases", "state", query.get("state"), "kind", query.get("kind"), "source", query.get("source"), "cursor", page.nextCursor()))
`)
