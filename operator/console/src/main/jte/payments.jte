@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@import dev.semel.core.PaymentState
@param PageContext context
@param PaymentPageController.SearchResults page
!{String id = context.query().get("q");}
!{boolean hasOthers = !page.events().isEmpty() || !page.cases().isEmpty();}
@template.layout(context = context, title = "Payments", section = "payments", content = @`
  <h1>@if(id.isEmpty())Payments@else Matches for <span class="id">${id}</span>@endif</h1>
  <details class="card" open="${PaymentPageController.isNarrowed(context.query())}">
    <summary>Filter and export</summary>
    <form action="/console/payments">
      <input type="hidden" name="q" value="${id}">
      <div class="grid">
        @template.parts.select(form = context.query(), name = "state", caption = "State", options = java.util.List.of(PaymentState.values()), blank = "Any")
        @template.parts.input(form = context.query(), name = "since", caption = "Made since", example = "2026-03-01, or 2h")
        @template.parts.input(form = context.query(), name = "until", caption = "Made until")
        @template.parts.input(form = context.query(), name = "currency", caption = "Currency", example = "EUR")
        @template.parts.input(form = context.query(), name = "least", caption = "At least", example = "12.50")
        @template.parts.input(form = context.query(), name = "most", caption = "At most")
        @template.parts.select(form = context.query(), name = "source", caption = "Source", options = page.sources(), blank = "Any", verbatim = true)
      </div>
      <div class="actions">
        <button class="primary">Filter</button>
        @if(context.mayCall("GET", "/console/payments.csv"))<button formaction="/console/payments.csv">Export as CSV</button>@endif
      </div>
    </form>
  </details>
  @if(page.order() != null)
    <p class="notice verdict ${page.order().tone()}" data-unsure="${page.order().booksBehind()}">${page.order().verdict()}</p>
  @endif
  @if(!page.payments().data().isEmpty())
    <section class="card">@template.parts.payments(payments = page.payments().data())</section>
  @elseif(!hasOthers)
    <section class="card"><p class="empty">
      @if(id.isEmpty())No payments to show.
      @elseif(PaymentPageController.isNarrowed(context.query()))No payment with this ID fits the filter. <a href="${Links.to("/console/payments", "q", id)}">Search without the filter</a>
      @else Nothing has this ID. Search takes a whole ID, in its own letter case.
      @endif
    </p></section>
  @endif
  @template.parts.older(cursor = page.payments().nextCursor(), link = context.query().link("/console/payments", PaymentPageController.FILTERS, "q", id, "cursor", page.payments().nextCursor()))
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
    <section class="card"><h2>Cases</h2>@template.parts.cases(rows = page.cases())</section>
  @endif
`)
