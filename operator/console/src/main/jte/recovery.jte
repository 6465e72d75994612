@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@param PageContext context
@param RecoveryPageController.Decisions page
!{boolean mayDecide = context.mayCall("POST", "/console/recovery");}
@template.layout(context = context, title = "Recovery", section = "recovery", content = @`
  <h1>Recovery</h1>
  <p class="lead">After a restore, or when Kafka has lost records, Semel waits for these decisions instead of guessing.</p>
  @template.parts.notice(notice = page.notice())
  <section class="card">
    <h2>Positions in Kafka</h2>
    @if(page.lost() == null)
      <p>A stage halts if Kafka no longer holds the record that it must read next.</p>
    @elseif(page.lost().isEmpty())
      <p class="notice good">No position is lost.</p>
    @else
      <ul class="rows">
        @for(var step : page.lost())
          <li><span><span class="id">${step.partition()}</span><small>${label(step.why())}</small></span><span>From ${text(step.from())} to ${step.to()}</span></li>
        @endfor
      </ul>
      <p class="notice warn">What Kafka has lost is not booked by going on. Afterwards, replay the raw topic, backfill each source, and verify the books.</p>
    @endif
    @if(mayDecide)
      <form class="actions" method="post" action="/console/recovery">
        @template.parts.formToken(context = context)
        @if(page.lost() != null && !page.lost().isEmpty())<button class="primary" name="step" value="reset">Go on from the oldest records</button>@endif
        <button name="step" value="check">Check the positions</button>
      </form>
    @endif
  </section>
  <section class="card">
    <h2>API writes</h2>
    @if(page.writes().held())
      <p class="notice bad"><b>They are held,</b> and answer 503. ${PageWording.of(page.writes().waitsFor())}</p>
      @if(mayDecide)
        <form method="post" action="/console/recovery">
          @template.parts.formToken(context = context)
          <label>Reason <input name="reason" required maxlength="1000"></label>
          <div class="actions"><button name="step" value="release">Release the hold</button><span class="hint">An order that the books have lost could then be paid twice.</span></div>
        </form>
      @endif
    @else
      <p>They are not held.</p>
    @endif
  </section>
  @if(!page.writes().missingPayments().isEmpty())
    <form class="card" method="post" action="/console/recovery">
      @template.parts.formToken(context = context)
      <fieldset>
        <legend>These payments were made after the backup, and the books lack them. Their orders stay closed until their events arrive.</legend>
        @for(var missing : page.writes().missingPayments())
          <label class="choice"><input type="radio" name="payment" value="${missing.id()}" required disabled="${!mayDecide}"> Order ${missing.orderId()}: <span class="id">${missing.providerId() == null ? missing.id() : missing.providerId()}</span>, ${label(missing.state())}</label>
        @endfor
      </fieldset>
      @if(mayDecide)
        <label>Why this order may be paid again <input name="reason" required maxlength="1000"></label>
        <div class="actions"><button name="step" value="release">Open the order</button></div>
      @endif
    </form>
  @endif
`)
