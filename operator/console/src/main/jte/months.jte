@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@import dev.semel.core.LedgerAccount
@import java.time.ZoneId
@param PageContext context
@param MonthPageController.Month page
!{var month = page.statement();}
@template.layout(context = context, title = "Months", section = "months", content = @`
  <div class="heading spread">
    <h1>${month == null ? "Months" : month.month()}</h1>
    <form class="filters" action="/console/months">
      <label>Month <input name="month" value="${month == null ? page.lastMonth() : month.month()}" required></label>
      <button>Show its statement</button>
    </form>
  </div>
  @template.parts.notice(notice = page.notice())
  @if(month != null)
    <p class="lead">From ${time(month.startsAt(), ZoneId.of(month.timeZone()))} to before ${time(month.endsAt(), ZoneId.of(month.timeZone()))}.</p>
    <div id="statement" class="sections">
      @if(!page.isJudged())
        <p class="notice plain" role="status">The month is open. Whether it ties is not known until it is
          <a data-completes="statement" href="${Links.to("/console/months/compared", "month", month.month())}">compared with the providers and the bank</a>. <output></output></p>
      @else
        <p class="notice verdict ${month.ties() ? "good" : "warn"}">
          @if(month.closed() == null)
            The month is open, and ${month.ties() ? "ties" : "does not tie"}.
          @else
            Closed by ${month.closed().closedBy()} at ${time(month.closed().closedAt())}. It ${month.ties() ? "tied" : "did not tie"} then. ${month.closed().reason()}
          @endif
        </p>
      @endif
      @if(!month.differences().isEmpty())<section class="card"><h2>What does not tie</h2>@template.parts.differences(items = month.differences())</section>@endif
      @for(var row : month.data())
        <section class="card">
          <h2>${row.source()} ${row.subAccount()} in ${row.currency()}, ${month.month()}</h2>
          <ul class="waterfall">
            @for(Waterfall.Bar bar : Waterfall.of(row))
              <li class="${bar.kind() == null ? "plain" : bar.amount().signum() > 0 ? "busy" : "warn"}">
                <span>${bar.label()}</span>
                <svg viewBox="0 0 1000 10" preserveAspectRatio="none" aria-hidden="true"><rect x="${bar.left()}" width="${bar.width()}" height="10"/></svg>
                <a class="n" href="${Links.entries(row.source(), row.subAccount(), row.currency(), LedgerAccount.PROVIDER_CLEARING, bar.kind(), bar.kind() == null ? null : month.startsAt(), bar.label().endsWith("start") ? month.startsAt() : month.endsAt())}">${money(bar.amount(), row.currency())}</a>
              </li>
            @endfor
          </ul>
          <ul class="rows">
            @for(var account : row.accounts())
              @if(account.account() == LedgerAccount.BANK)
                <li>Arrived at the bank in the month<a href="${Links.entries(row.source(), row.subAccount(), row.currency(), account.account(), null, month.startsAt(), month.endsAt())}">${money(account.change(), row.currency())}</a></li>
              @elseif(account.account() == LedgerAccount.IN_TRANSIT)
                <li>On its way to the bank at the end<a href="${Links.entries(row.source(), row.subAccount(), row.currency(), account.account(), null, null, month.endsAt())}">${money(account.closingBalance(), row.currency())}</a></li>
              @endif
            @endfor
            @if(row.providerBalance() != null)<li>At the provider at the end, by its reports<span>${money(row.providerBalance(), row.currency())}</span></li>@endif
            @if(row.confirmedBalance() != null)<li>At the provider at the end, as confirmed<span>${money(row.confirmedBalance(), row.currency())}</span></li>@endif
          </ul>
        </section>
      @endfor
      @if(!month.timing().isEmpty())<section class="card"><h2>Differences of timing, which need nothing</h2>@template.parts.differences(items = month.timing())</section>@endif
      @if(page.isJudged() && context.mayCall("POST", "/console/months"))
        <form class="card" method="post" action="/console/months">
          @template.parts.formToken(context = context)
          <input type="hidden" name="month" value="${month.month()}">
          @template.parts.input(form = page.form(), name = "reason", caption = month.closed() != null ? "Why it must be reopened" : "Why its differences are accepted, if it has any")
          <div class="actions"><button class="primary" name="step" value="${month.closed() == null ? "close" : "reopen"}">${month.closed() == null ? "Close it and all before it" : "Reopen it"}</button></div>
        </form>
        @if(month.closed() == null)
          <form class="card" method="post" action="/console/months">
            @template.parts.formToken(context = context)
            <input type="hidden" name="month" value="${month.month()}">
            <div class="grid">
              @template.parts.select(form = page.form(), name = "source", caption = "Source", options = page.sources(), verbatim = true)
              @template.parts.input(form = page.form(), name = "sub_account", caption = "Sub-account")
              @template.parts.input(form = page.form(), name = "currency", caption = "Currency", example = "EUR")
              @template.parts.input(form = page.form(), name = "balance", caption = "The provider's own figure for the end", example = "1234.50")
            </div>
            <div class="actions"><button name="step" value="confirm">Confirm the balance</button></div>
          </form>
        @endif
      @endif
    </div>
    @if(context.mayCall("GET", "/console/months/export"))
      <form class="card filters" action="/console/months/export">
        <input type="hidden" name="month" value="${month.month()}">
        <label>Format
          <select name="format">
            <option value="statement">This statement, as a workbook</option>
            <option value="csv">Entries as CSV</option><option value="xero">For Xero</option><option value="quickbooks">For QuickBooks</option>
            <option value="hledger">For hledger</option><option value="json">Entries as JSON</option>
          </select>
        </label>
        <label>Only in <input name="currency" placeholder="EUR"></label>
        <button>Export</button>
      </form>
    @endif
  @endif
  <section class="card">
    <h2>Closed months</h2>
    @if(page.closed().data().isEmpty())<p class="empty">No month is closed.</p>@endif
    <ul class="rows">
      @for(var closed : page.closed().data())
        <li><span><a href="${Links.to("/console/months", "month", closed.month())}">${closed.month()}</a><small>${closed.ties() ? "It tied" : "It did not tie: " + closed.reason()}</small></span><span class="when">${closed.closedBy()}, ${time(closed.closedAt())}</span></li>
      @endfor
    </ul>
  </section>
`)
