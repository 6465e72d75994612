@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@import dev.semel.database.jobs.Job
@param PageContext context
@param ReconciliationPageController.Run page
@template.layout(context = context, title = "Reconciliation", section = "reconciliation", content = @`
  @template.parts.job(context = context, job = page.job(), title = "Reconciliation")
  @if(page.job().state() == Job.State.DONE)
    !{var summary = page.job().result().summary();}
    !{var counts = page.job().result().counts();}
    !{long differences = counts.discrepancyCount();}
    <p class="notice verdict ${page.job().result().agrees() ? "good" : "warn"}">
      @if(differences > 0 && page.discrepancies() != null && page.stillOpen() < differences)
        ${page.stillOpen() == 0 ? "No case is open any more" : number(page.stillOpen()) + " still open"}, of ${number(differences)} that this run found. Resolving a case does not by itself make the report and the ledger agree.
      @elseif(differences > 0)
        ${number(differences)} ${differences == 1 ? "discrepancy" : "discrepancies"}.
      @elseif(page.job().result().agrees())
        No discrepancies.
      @else
        No case is open${counts.showNoDifference() ? "" : ", but the report and the ledger still differ"}.
      @endif
      The report ${summary.addsUp() ? "adds" : "does not add"} up in itself.
    </p>
    @for(var fault : summary.faults())<p class="notice warn">${PageWording.of(fault)}</p>@endfor
    @for(var missed : summary.notFetched())<p class="notice bad">Not fetched: ${PageWording.of(missed)}</p>@endfor
    @for(var note : summary.notes())<p class="notice plain">${PageWording.of(note)}</p>@endfor
    <dl class="card figures">
      @template.parts.figure(name = "Lines", value = number(summary.lines()))
      @template.parts.figure(name = "New lines", value = number(summary.added()))
      @template.parts.figure(name = "Matched", value = number(counts.matched()))
      @template.parts.figure(name = "Found", value = number(differences))
      @if(summary.restated() > 0)@template.parts.figure(name = "Restated", value = number(summary.restated()))@endif
      @if(counts.beforeStart() > 0)@template.parts.figure(name = "Before start", value = number(counts.beforeStart()))@endif
      @if(counts.resolved() > 0)@template.parts.figure(name = "Resolved", value = number(counts.resolved()))@endif
    </dl>
    @if(page.discrepancies() == null)
      <p class="notice plain">This run's results have expired, or its import was undone. Reconcile the files again to get its sheet.</p>
    @else
      <p class="actions"><a class="button" href="${Links.job(page.job())}/sheet.csv">Download the sheet</a><a class="button" href="${Links.job(page.job())}/sheet.xlsx">Download the workbook</a><span class="hint">Every line with its outcome, as CSV or as .xlsx.</span></p>
      @if(!page.discrepancies().data().isEmpty())
        <section class="card">
          <h2>Discrepancies</h2>
          <table class="stack">
            <thead><tr><th>Case</th><th>Provider ID</th><th>Line</th></tr></thead>
            <tbody>
            @for(var found : page.discrepancies().data())
              <tr>
                <td><a href="${Links.caseDetail(found.caseId())}">${label(found.kind())}</a><small>${PageWording.of(found.summary())}</small></td>
                <td data-label="Provider ID"><span class="id">${text(found.providerId())}</span></td>
                <td data-label="Line">${found.line() == null ? "–" : found.line() + " of " + found.file()}</td>
              </tr>
            @endfor
            </tbody>
          </table>
        </section>
      @endif
      @template.parts.older(cursor = page.discrepancies().nextCursor(), caption = "Next", link = Links.to(Links.job(page.job()), "cursor", page.discrepancies().nextCursor()))
    @endif
    @if(page.discrepancies() != null && context.mayCall("POST", "/console/reconciliation/{id}/undo"))
      <form class="card" method="post" action="${Links.job(page.job())}/undo">
        @template.parts.formToken(context = context)
        <label>If this import was a mistake, say why <input name="reason" required maxlength="2000"></label>
        <div class="actions"><button>Preview undoing it</button></div>
      </form>
    @endif
    <section class="card">
      <h2>Totals of the report</h2>
      <table class="stack">
        <thead><tr><th>Currency</th><th class="n">Gross</th><th class="n">Fees</th><th class="n">Adjustments</th><th class="n">Net</th><th class="n">Payouts</th></tr></thead>
        <tbody>
        @for(var total : summary.totals())
          <tr>
            <td>${total.currency()}</td>
            <td data-label="Gross" class="n">${money(total.gross(), total.currency())}</td>
            <td data-label="Fees" class="n">${money(total.fees(), total.currency())}</td>
            <td data-label="Adjustments" class="n">${money(total.adjustments(), total.currency())}</td>
            <td data-label="Net" class="n">${money(total.net(), total.currency())}</td>
            <td data-label="Payouts" class="n">${money(total.payouts(), total.currency())}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    </section>
    @if(!summary.payouts().isEmpty())
      <section class="card">
        <h2>Payouts</h2>
        <ul class="rows">
          @for(var payout : summary.payouts())
            <li>
              <span><span class="id">${payout.id()}</span> <span class="hint">${payout.subAccount()} ${payout.stated() ? "" : "(the sum of its lines here)"}</span></span>
              <span>${money(payout.amount(), payout.currency())}</span>
            </li>
          @endfor
        </ul>
      </section>
    @endif
  @endif
`)
