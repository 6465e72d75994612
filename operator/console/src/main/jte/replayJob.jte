@import dev.semel.common.Json
@import static dev.semel.console.Words.*
@import dev.semel.console.*
@import com.fasterxml.jackson.databind.JsonNode
@import dev.semel.database.jobs.Job
@import java.util.List
@param Visit visit
@param Job<?, ?> page
!{boolean isPreview = Json.tree(page.request()).path("dry_run").asBoolean();}
!{boolean intoLedger = !Json.tree(page.request()).path("to_handler").asBoolean() && !Json.tree(page.request()).hasNonNull("to_topic");}
!{JsonNode result = page.result() == null ? Json.object() : Json.tree(page.result());}
!{List<String> totals = List.of("captured", "refunded", "charged_back");}
@template.layout(visit = visit, title = "Replay", section = "replay", content = @`
  @template.parts.job(visit = visit, job = page, title = isPreview ? "Preview of a replay" : "Replay")
  @if(page.state() == Job.State.DONE)
    @for(JsonNode gap : result.path("gaps"))
      <p class="notice warn">Not replayed: retention has removed ${gap.path("partition").asText()} before offset ${gap.path("first_offset").asText()}. The raw topic keeps events the longest.</p>
    @endfor
    <dl class="card figures">
      @if(intoLedger)
        @template.parts.figure(name = "Events read", value = number(result.path("read").asLong()))
        @template.parts.figure(name = "New to the ledger", value = number(result.path("added").asLong()))
        @template.parts.figure(name = "Unreadable", value = number(result.path("unreadable").asLong()))
        @template.parts.figure(name = isPreview ? "Payments that would change" : "Payments changed", value = number(result.path("changed").asLong()))
      @else
        @template.parts.figure(name = isPreview ? "Would be sent" : Json.tree(page.request()).hasNonNull("to_topic") ? "Sent" : "Queued to be sent", value = number(result.path("read").asLong()))
      @endif
    </dl>
    @if(!result.path("balances").isEmpty())
      <section class="card">
        <h2>How far the balances move</h2>
        <table class="stack">
          <thead><tr><th>Source</th>@for(String total : totals)<th class="n">${label(total)}</th>@endfor</tr></thead>
          <tbody>
          @for(JsonNode shift : result.path("balances"))
            <tr>
              <td>${shift.path("source").asText()} <span class="hint">${shift.path("sub_account").textValue()}</span></td>
              @for(String total : totals)<td data-label="${label(total)}" class="n">${money(shift, total)}</td>@endfor
            </tr>
          @endfor
          </tbody>
        </table>
      </section>
    @endif
    @if(!result.path("payments").isEmpty())
      <section class="card">
        <h2>Payments@if(result.path("changed").asLong() > result.path("payments").size()): the first ${result.path("payments").size()}@endif</h2>
        <table class="stack">
          <thead><tr><th>Payment</th><th>State</th>@for(String total : totals)<th class="n">${label(total)}</th>@endfor</tr></thead>
          <tbody>
          @for(JsonNode change : result.path("payments"))
            !{String name = change.path("provider_id").asText(change.path("id").asText());}
            !{String currency = change.path("currency").textValue();}
            <tr>
              <td>@if(isPreview && !change.hasNonNull("before"))<span class="id">${name}</span>@else<a class="id" href="${Links.payment(change.path("id").asText())}">${name}</a>@endif</td>
              <td data-label="State">${step(change, side -> label(side.path("state").asText()))}</td>
              @for(String total : totals)
                <td data-label="${label(total)}" class="n">${step(change, side -> money(side.path(total).asLong(), currency))}</td>
              @endfor
            </tr>
          @endfor
          </tbody>
        </table>
      </section>
    @endif
    @if(isPreview && !visit.readOnly())
      <form class="actions" method="post" action="${Links.job(page)}/confirm">
        @template.parts.formToken(visit = visit)
        <button class="primary">Confirm the replay</button>
        <span class="hint">Nothing has changed yet. It leaves out what has arrived since this preview.</span>
      </form>
    @endif
  @endif
`)
