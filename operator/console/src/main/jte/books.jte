@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@import java.util.List
@param PageContext context
@param BooksPageController.Overview page
!{var through = page.balances().through();}
@template.layout(context = context, title = "Books", section = "books", content = @`
  <div class="heading spread">
    <h1>Books</h1>
    <form class="filters" action="/console/books">
      @template.parts.input(form = context.query(), name = "as_of", caption = "Through", example = "2026-03-31")
      @template.parts.input(form = context.query(), name = "zone", caption = "Zone", example = page.zone().getId())
      @template.parts.select(form = context.query(), name = "source", caption = "Source", options = page.sources(), blank = "All", verbatim = true)
      <button>Show</button>
    </form>
  </div>
  @template.parts.notice(notice = page.notice())
  @if(page.balances().unbookedLines() > 0)
    <p class="notice warn">These balances lack ${count(page.balances().unbookedLines(), "report line")}, which Semel is still booking.</p>
  @endif
  <section class="card">
    <h2>Balances ${through == null ? "of all time" : "through " + time(through, page.zone())}</h2>
    @if(page.balances().data().isEmpty())
      <p class="empty">Nothing is booked in this period.</p>
    @else
      <table class="stack">
        <thead><tr><th>Account</th><th>Source</th><th class="n">Balance</th></tr></thead>
        <tbody>
        @for(var row : page.balances().data())
          <tr>
            <td>${label(row.account())}</td>
            <td data-label="Source">${row.source()} <span class="hint">${row.subAccount()}</span></td>
            <td data-label="Balance" class="n"><a href="${Links.entries(row.source(), row.subAccount(), row.currency(), row.account(), null, null, through == null ? null : through.plusMillis(1))}">${money(row.balance(), row.currency())}</a></td>
          </tr>
        @endfor
        </tbody>
      </table>
      <p class="hint">A debit is positive, so sales are negative. Each balance leads to its entries.</p>
    @endif
  </section>
  <section class="card">
    <h2>Opening balances</h2>
    <ul class="rows">
      @for(var opening : page.openings())
        <li><span>${label(opening.account())} of ${opening.source()} ${opening.subAccount()}<small>Through ${time(opening.asOf(), page.zone())}, by ${opening.setBy()}</small></span><span>${money(opening.balance(), opening.currency())}</span></li>
      @endfor
    </ul>
    @if(context.mayCall("POST", "/console/books"))
      <form method="post" action="/console/books">
        @template.parts.formToken(context = context)
        <div class="grid">
          @template.parts.select(form = page.form(), name = "source", caption = "Of the source", options = page.sources(), verbatim = true)
          @template.parts.input(form = page.form(), name = "sub_account", caption = "Sub-account")
          @template.parts.select(form = page.form(), name = "account", caption = "Account", options = List.of("PROVIDER_CLEARING", "RESERVE"))
          @template.parts.input(form = page.form(), name = "currency", caption = "Currency", example = "EUR")
          @template.parts.input(form = page.form(), name = "balance", caption = "The provider held", example = "1234.50")
          @template.parts.input(form = page.form(), name = "as_of", caption = "At the end of", example = "2025-12-31")
        </div>
        <div class="actions"><button name="step" value="set">Set it</button><button name="step" value="remove">Remove it</button></div>
      </form>
    @endif
  </section>
`)
