@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@param PageContext context
@param PayoutPageController.Detail page
!{var payout = page.payout().payout();}
!{var totals = page.payout().totals();}
!{boolean mayMatch = context.mayCall("POST", "/console/payouts/{id}");}
@template.layout(context = context, title = "Payout", section = "payouts", content = @`
  <div class="heading"><h1>Payout of ${money(payout.amount(), payout.currency())}</h1>@template.parts.state(of = payout.state())</div>
  <p class="lead">Sent by ${payout.source()} ${payout.subAccount()} at ${time(payout.sentAt())}, as <span class="id">${payout.id()} ${payout.reference()}</span></p>
  @template.parts.notice(notice = page.notice())
  @if(payout.note() != null)<p class="notice plain">${PageWording.of(payout.note())}</p>@endif
  <section class="card">
    <h2>At the bank</h2>
    @if(page.matched().isEmpty())<p class="empty">No statement shows it.</p>@endif
    <ul class="rows">
      @for(var entry : page.matched())<li><span>${entry.day().toString()}<small>${entry.text()}</small></span><span>${money(entry.amount(), entry.currency())}</span></li>@endfor
    </ul>
    @if(mayMatch)
      <form class="filters" action="${Links.payout(payout.id())}">
        @template.parts.input(form = context.query(), name = "text", caption = "Text")
        <button>Look for unmatched entries of any day</button>
      </form>
    @endif
    @if(mayMatch && !(page.matched().isEmpty() && page.candidates().data().isEmpty()))
      <form method="post" action="${Links.payout(payout.id())}">
        @template.parts.formToken(context = context)
        <fieldset>
          <legend>Entry${page.candidates().nextCursor() == null ? "" : ". There are more, so look for it by its text"}</legend>
          @for(var entry : java.util.stream.Stream.concat(page.matched().stream(), page.candidates().data().stream()).toList())
            <label class="choice"><input type="radio" name="entry" value="${entry.id()}" required> ${entry.day().toString()}, ${money(entry.amount(), entry.currency())}: ${entry.text()}</label>
          @endfor
        </fieldset>
        <div class="grid">
          @template.parts.select(form = Form.parse(""), name = "difference_to", caption = "Book a difference to", options = java.util.List.of("FEES", "OTHER"), blank = "Nothing")
          <label class="double">Reason <input name="reason" maxlength="2000"></label>
        </div>
        <div class="actions"><button class="primary" name="step" value="match">It is this payout's</button><button name="step" value="unmatch">It is not</button></div>
      </form>
    @endif
  </section>
  <section class="card">
    <h2>Its ${count(totals.count(), "line")}: ${money(totals.gross(), payout.currency())} gross, ${money(totals.fees(), payout.currency())} fees, ${money(totals.net(), payout.currency())} net</h2>
    <table class="stack">
      <thead><tr><th>Line</th><th class="n">Gross</th><th class="n">Fee</th><th class="n">Net</th><th>Dated</th></tr></thead>
      <tbody>
      @for(var line : page.payout().lines())
        <tr>
          <td>${line.type()} @if(line.providerId() != null)<a class="id" href="${Links.to("/console/payments", "q", line.providerId())}">${line.providerId()}</a>@endif<small>Line ${line.line()} of ${line.file()}</small></td>
          <td data-label="Gross" class="n">${money(line.gross(), payout.currency())}</td>
          <td data-label="Fee" class="n">${money(line.fee(), payout.currency())}</td>
          <td data-label="Net" class="n">${money(line.net(), payout.currency())}</td>
          <td data-label="Dated" class="when">${time(line.occurredAt())}</td>
        </tr>
      @endfor
      </tbody>
    </table>
  </section>
  @template.parts.older(cursor = page.payout().nextCursor(), caption = "Next", link = Links.to(Links.payout(payout.id()), "cursor", page.payout().nextCursor()))
`)
