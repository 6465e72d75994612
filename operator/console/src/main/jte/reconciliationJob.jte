@import dev.semel.common.Json
@import static dev.semel.console.Words.*
@import dev.semel.console.*
@import com.fasterxml.jackson.databind.JsonNode
@import dev.semel.database.jobs.Job
@import java.util.List
@param Visit visit
@param ReconciliationPages.Run page
!{JsonNode result = page.job().result() == null ? Json.object() : Json.tree(page.job().result());}
!{List<String> sums = List.of("gross", "fees", "adjustments", "net", "payouts");}
@template.layout(visit = visit, title = "Reconciliation", section = "reconciliation", content = @`
  @template.parts.job(visit = visit, job = page.job(), title = "Reconciliation")
  @if(page.job().state() == Job.State.DONE)
    !{long differences = result.path("discrepancy_count").asLong();}
    <p class="notice verdict ${differences == 0 && result.path("adds_up").asBoolean() ? "good" : "warn"}">
      ${differences == 0 ? "No" : number(differences)} ${differences == 1 ? "discrepancy" : "discrepancies"}.
      The report ${result.path("adds_up").asBoolean() ? "adds" : "does not add"} up in itself.
    </p>
    @for(JsonNode fault : result.path("faults"))<p class="notice warn">${fault.asText()}</p>@endfor
    @for(JsonNode note : result.path("notes"))<p class="notice plain">${note.asText()}</p>@endfor
    <dl class="card figures">
      @template.parts.figure(name = "Lines", value = number(result.path("lines").asLong()))
      @template.parts.figure(name = "New lines", value = number(result.path("added").asLong()))
      @template.parts.figure(name = "Matched", value = number(result.path("matched").asLong()))
      @template.parts.figure(name = "Discrepancies", value = number(differences))
      @for(String sort : List.of("restated", "before_start", "resolved"))
        @if(result.path(sort).asLong() > 0)@template.parts.figure(name = label(sort), value = number(result.path(sort).asLong()))@endif
      @endfor
    </dl>
    @if(page.discrepancies() == null)
      <p class="notice plain">This run's lines have expired. Reconcile the files again to get its sheet.</p>
    @else
      <p class="actions"><a class="button" href="${Links.job(page.job())}/sheet.csv">Download the sheet</a><span class="hint">Every line with its outcome, in CSV.</span></p>
      @if(!page.discrepancies().data().isEmpty())
        <section class="card">
          <h2>Discrepancies</h2>
          <table class="stack">
            <thead><tr><th>Case</th><th>Provider ID</th><th>Line</th></tr></thead>
            <tbody>
            @for(var found : page.discrepancies().data())
              <tr>
                <td><a href="${Links.caseFile(found.caseId())}">${label(found.kind())}</a><small>${found.summary()}</small></td>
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
    <section class="card">
      <h2>Totals of the report</h2>
      <table class="stack">
        <thead><tr><th>Currency</th>@for(String sum : sums)<th class="n">${label(sum)}</th>@endfor</tr></thead>
        <tbody>
        @for(JsonNode total : result.path("totals"))
          <tr><td>${total.path("currency").asText()}</td>@for(String sum : sums)<td data-label="${label(sum)}" class="n">${money(total, sum)}</td>@endfor</tr>
        @endfor
        </tbody>
      </table>
    </section>
    @if(!result.path("payouts").isEmpty())
      <section class="card">
        <h2>Payouts</h2>
        <ul class="rows">
          @for(JsonNode payout : result.path("payouts"))
            <li>
              <span><span class="id">${payout.path("id").asText()}</span> <span class="hint">${payout.path("sub_account").textValue()} ${payout.path("stated").asBoolean() ? "" : "(the sum of its lines here)"}</span></span>
              <span>${money(payout, "amount")}</span>
            </li>
          @endfor
        </ul>
      </section>
    @endif
  @endif
`)
