@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@import dev.semel.reconciliation.payouts.*
@param PageContext context
@param dev.semel.database.Page<PayoutView> page
@template.layout(context = context, title = "Payouts", section = "payouts", content = @`
  <div class="heading spread">
    <h1>Payouts</h1>
    <form class="filters" action="/console/payouts">
      @template.parts.select(form = context.query(), name = "state", caption = "State", options = java.util.List.of(PayoutState.values()), blank = "Any")
      <button>Filter</button>
    </form>
  </div>
  <section class="card">
    @if(page.data().isEmpty())
      <p class="empty">No payouts to show. They come from settlement reports.</p>
    @else
      <table class="stack">
        <thead><tr><th>Payout</th><th>State</th><th class="n">Amount</th><th>Sent</th></tr></thead>
        <tbody>
        @for(PayoutView payout : page.data())
          <tr>
            <td><a class="id" href="${Links.payout(payout.id())}">${payout.id()}</a><small>${payout.source()} ${payout.subAccount()}</small></td>
            <td data-label="State">@template.parts.state(of = payout.state())</td>
            <td data-label="Amount" class="n">${money(payout.amount(), payout.currency())}</td>
            <td data-label="Sent" class="when">${time(payout.sentAt())}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    @endif
  </section>
  @template.parts.older(cursor = page.nextCursor(), link = Links.to("/console/payouts", "state", context.query().get("state"), "cursor", page.nextCursor()))
`)
