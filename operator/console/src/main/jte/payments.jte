@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@import dev.semel.core.PaymentState
@param PageContext context
@param PaymentPageController.SearchResults page
!{String id = context.query().get("q");}
!{boolean hasOthers = !page.events().isEmpty() || !page.cases().isEmpty();}
@template.layout(context = context, title = "Payments", section = "payments", content = @`
  <div class="heading spread">
    <h1>@if(id.isEmpty())Payments@else Matches for <span class="id">${id}</span>@endif</h1>
    <form class="filters" action="/console/payments">
      <input type="hidden" name="q" value="${id}">
      @template.parts.select(form = context.query(), name = "state", caption = "State", options = java.util.List.of(PaymentState.values()), blank = "Any")
      <button>Filter</button>
    </form>
  </div>
  @if(page.order() != null)
    <p class="notice verdict ${page.order().tone()}">${page.order().verdict()}</p>
  @endif
  @if(!page.payments().data().isEmpty())
    <section class="card">@template.parts.payments(payments = page.payments().data())</section>
  @elseif(!hasOthers)
    <section class="card"><p class="empty">${id.isEmpty() ? "No payments to show." : "Nothing has this ID. Search takes a whole ID, in its own letter case."}</p></section>
  @endif
  @template.parts.older(cursor = page.payments().nextCursor(), link = Links.to("/console/payments", "q", id, "state", context.query().get("state"), "cursor", page.payments().nextCursor()))
  @if(!page.events().isEmpty())
    <section class="card">
      <h2>Events</h2>
      <ul class="rows">
        @for(var event : page.events())
          <li><span><a href="${Links.event(event.key())}">${event.type()}</a> <span class="hint">${event.note()}</span></span>@template.parts.state(of = event.outcome())</li>
        @endfor
      </ul>
    </section>
  @endif
  @if(!page.cases().isEmpty())
    <section class="card"><h2>Cases</h2>@template.parts.cases(cases = page.cases())</section>
  @endif
`)
