@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@import dev.semel.database.audit.Audit
@import dev.semel.ledger.cases.*
@param PageContext context
@param CasePageController.Detail page
!{CaseView file = page.file();}
!{var found = file.found();}
@template.layout(context = context, title = label(found.kind()), section = "cases", content = @`
  <div class="heading"><h1>${label(found.kind())}</h1>@template.parts.state(of = found.state())</div>
  <p class="lead">${PageWording.of(found.summary())}.</p>
  @template.parts.notice(notice = page.notice())

  <div class="pair">
    <section class="card">
      <h2>The evidence</h2>
      <dl class="fields columns">
        @template.parts.field(name = "Case", value = found.id())
        @template.parts.field(name = "Opened", value = time(found.openedAt()), isId = false)
        @template.parts.field(name = "Source", value = found.source(), isId = false)
        @template.parts.field(name = "Event ID", value = found.eventId())
        @for(var field : file.evidence().entrySet())
          @template.parts.field(name = field.getKey(), value = field.getValue(), isId = field.getKey().endsWith(" ID"))
        @endfor
      </dl>
    </section>
    <section class="card">
      <h2>What the ledger holds</h2>
      @if(file.payments().isEmpty() && file.booked().isEmpty())
        <p class="empty">The ledger holds nothing about this case.</p>
      @endif
      <ul class="rows">
        @for(var payment : file.payments())
          <li>
            <span><a class="id" href="${Links.payment(payment.id())}">${payment.providerId() == null ? payment.id() : payment.providerId()}</a>
              <small>${money(payment.captured(), payment.currency())} captured, ${money(payment.refunded(), payment.currency())} refunded, ${money(payment.chargedBack(), payment.currency())} charged back</small></span>
            @template.parts.state(of = payment.state())
          </li>
        @endfor
        @for(var event : file.booked())
          <li>
            <span>${event.type()}<small class="id">${event.id()}</small><small>${event.facts().isEmpty() ? "Nothing is booked from it" : String.join("; ", event.facts())}</small></span>
            <span class="when">${time(event.receivedAt())}</span>
          </li>
        @endfor
      </ul>
    </section>
    @if(file.payload() != null)
      <section class="card"><h2>This delivery</h2>@template.parts.payload(payload = file.payload())</section>
    @endif
    @if(file.bookedPayload() != null)
      <section class="card"><h2>The version that is booked</h2>@template.parts.payload(payload = file.bookedPayload())</section>
    @endif
  </div>

  <section class="card">
    @if(found.state() != CaseState.OPEN)
      <h2>${label(found.state())} by ${found.closedBy()} at ${time(found.closedAt())}</h2>
      <p class="reason">${found.reason()}</p>
      <p class="actions">
        @if(page.nextCase() != null)<a class="button primary" href="${Links.caseDetail(page.nextCase())}">Next case of this kind</a>@endif
        <a class="button" href="/console/cases">All open cases</a>
      </p>
      @if(page.choices().canBook())<p class="notice warn">The call's outcome is still unknown, and blocks the order or its refunds until you give one.</p>@endif
    @else
      <h2>What to do</h2>
      <p>${page.advice()}</p>
    @endif
    @if(found.evidence() instanceof CaseEvidence.PayoutAndBank about && context.mayCall("GET", "/console/payouts/{id}"))
      <p><a class="button" href="${Links.payout(about.payout())}">Open the payout</a></p>
    @endif
    @if((found.kind() == CaseKind.UNRECOGNISED_LINE || found.kind() == CaseKind.UNEXPLAINED_AMOUNT) && found.state() != CaseState.CLOSED && context.mayCall("POST", "/console/cases/{id}/assign"))
      <form method="post" action="${Links.caseDetail(found.id())}/assign">
        @template.parts.formToken(context = context)
        <div class="grid">
          @template.parts.select(form = page.form(), name = "account", caption = "The amount belongs in", options = dev.semel.reconciliation.balance.Suspense.assignable())
          <label class="double">Because <input name="reason" required maxlength="${Audit.LONGEST_REASON}"></label>
        </div>
        <div class="actions"><button class="primary">Assign it</button></div>
      </form>
    @endif
    @for(String why : page.choices().refused())<p class="notice plain">${PageWording.of(why)}</p>@endfor
    @if(!page.choices().offered().isEmpty())
      <form method="post" action="${Links.caseDetail(found.id())}">
        @template.parts.formToken(context = context)
        @if(page.choices().canBook())
          <fieldset>
            <legend>Decision</legend>
            @for(CaseChoices.Choice choice : page.choices().offered())
              <label class="choice"><input type="radio" name="decision" value="${choice.decision().toString()}" required
                checked="${choice.decision().toString().equals(page.form().get("decision"))}"> ${choice.label()}</label>
            @endfor
          </fieldset>
        @endif
        <label>Reason <textarea name="reason" rows="2" required maxlength="${Audit.LONGEST_REASON}" aria-describedby="kept">${page.form().get("reason")}</textarea></label>
        <p id="kept" class="hint">It is stored permanently with your name, so leave personal data out.</p>
        <div class="actions">
          <button class="primary" name="step" value="resolve">${page.needsApproval() ? "Ask for approval" : "Resolve"}</button>
          @if(page.choices().canBook())<button name="step" value="preview" formnovalidate>Preview the decision</button>@endif
        </div>
      </form>
    @endif
    @if(found.state() == CaseState.OPEN && page.mayRetry() && file.canRetry())
      <form class="actions" method="post" action="${Links.caseDetail(found.id())}">
        @template.parts.formToken(context = context)
        <button name="step" value="retry">Retry</button>
      </form>
    @endif
    @if(file.canUndo() && page.mayDecide())
      <form method="post" action="${Links.caseDetail(found.id())}">
        @template.parts.formToken(context = context)
        <input type="hidden" name="decision" value="undo">
        <label>Why the decision was wrong <textarea name="reason" rows="2" required maxlength="${Audit.LONGEST_REASON}"></textarea></label>
        <div class="actions"><button name="step" value="resolve">Undo the decision</button></div>
      </form>
    @endif
  </section>
`)
