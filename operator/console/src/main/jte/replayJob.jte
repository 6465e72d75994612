@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.view.*
@import dev.semel.database.jobs.Job
@import dev.semel.repair.replay.*
@param PageContext context
@param Job<ReplayRequest, ReplayJob.Result> page
!{boolean isPreview = page.request().dryRun();}
@template.layout(context = context, title = "Replay", section = "replay", content = @`
  @template.parts.job(context = context, job = page, title = isPreview ? "Preview of a replay" : "Replay")
  @if(page.state() == Job.State.DONE)
    !{ReplayEffects effects = page.result().effects();}
    @for(ReplayGap gap : page.result().gaps())
      <p class="notice warn">Not replayed: retention has removed ${gap.partition()} before offset ${gap.firstOffset()}. The raw topic keeps events the longest.</p>
    @endfor
    <dl class="card figures">
      @if(!page.request().toHandler() && page.request().toTopic() == null)
        @template.parts.figure(name = "Events read", value = number(effects.read()))
        @template.parts.figure(name = "New to the ledger", value = number(effects.added()))
        @template.parts.figure(name = "Unreadable", value = number(effects.unreadable()))
        @template.parts.figure(name = isPreview ? "Payments that would change" : "Payments changed", value = number(page.result().changed()))
      @else
        @template.parts.figure(name = isPreview ? "Would be sent" : page.request().toTopic() != null ? "Sent" : "Queued to be sent", value = number(effects.read()))
        @if(page.result().alreadyThere() > 0)
          @template.parts.figure(name = "On the topic already", value = number(page.result().alreadyThere()))
        @endif
      @endif
    </dl>
    @if(!effects.balances().isEmpty())
      <section class="card">
        <h2>How far the balances move</h2>
        <table class="stack">
          <thead><tr><th>Source</th><th class="n">Captured</th><th class="n">Refunded</th><th class="n">Charged back</th></tr></thead>
          <tbody>
          @for(var shift : effects.balances())
            <tr>
              <td>${shift.source()} <span class="hint">${shift.subAccount()}</span></td>
              <td data-label="Captured" class="n">${money(shift.captured(), shift.currency())}</td>
              <td data-label="Refunded" class="n">${money(shift.refunded(), shift.currency())}</td>
              <td data-label="Charged back" class="n">${money(shift.chargedBack(), shift.currency())}</td>
            </tr>
          @endfor
          </tbody>
        </table>
      </section>
    @endif
    @if(!effects.payments().isEmpty())
      <section class="card">
        <h2>Payments@if(page.result().changed() > effects.payments().size()): the first ${effects.payments().size()}@endif</h2>
        <table class="stack">
          <thead><tr><th>Payment</th><th>State</th><th class="n">Captured</th><th class="n">Refunded</th><th class="n">Charged back</th></tr></thead>
          <tbody>
          @for(var payment : effects.payments())
            !{String name = payment.providerId() == null ? payment.id() : payment.providerId();}
            <tr>
              <td>@if(isPreview && payment.before() == null)<span class="id">${name}</span>@else<a class="id" href="${Links.payment(payment.id())}">${name}</a>@endif</td>
              <td data-label="State">${payment.show("→", side -> label(side.state()))}</td>
              <td data-label="Captured" class="n">${payment.show("→", side -> money(side.captured(), payment.currency()))}</td>
              <td data-label="Refunded" class="n">${payment.show("→", side -> money(side.refunded(), payment.currency()))}</td>
              <td data-label="Charged back" class="n">${payment.show("→", side -> money(side.chargedBack(), payment.currency()))}</td>
            </tr>
          @endfor
          </tbody>
        </table>
      </section>
    @endif
    @if(isPreview && context.mayCall("POST", "/console/replay/{id}/confirm"))
      <form class="actions" method="post" action="${Links.job(page)}/confirm">
        @template.parts.formToken(context = context)
        <button class="primary">Confirm the replay</button>
        <span class="hint">Nothing has changed yet. It leaves out what has arrived since this preview.</span>
      </form>
    @endif
  @endif
`)
