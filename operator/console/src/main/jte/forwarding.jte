@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@param PageContext context
@param java.util.List<ForwardingPageController.Entry> page
@template.layout(context = context, title = "Forwarding", section = "forwarding", content = @`
  <h1>Forwarding</h1>
  @if(page.isEmpty())
    <section class="card"><p class="empty">No source has a handler, and no merchant has a webhook.</p></section>
  @endif
  @for(ForwardingPageController.Entry entry : page)
    !{var handler = entry.status();}
    <section class="card">
      <div id="handler-${handler.source()}" data-live="5">
        <div class="heading"><h2>${handler.source()}</h2>@template.parts.state(of = stateOf(handler))</div>
        <dl class="figures">
          @template.parts.figure(name = "Queued", value = number(handler.backlog()))
          @template.parts.figure(name = "Failing", value = number(handler.failing()))
          @template.parts.figure(name = "Given up", value = number(handler.givenUp()))
        </dl>
        <p class="hint">Last delivered: ${time(handler.lastDeliveredAt())}</p>
        @if(handler.lastError() != null)<p class="trouble">${time(handler.lastErrorAt())}: ${PageWording.of(handler.lastError())}</p>@endif
      </div>
      @if(context.mayCall("POST", "/console/forwarding"))
        <form method="post" action="/console/forwarding">
          @template.parts.formToken(context = context)
          <input type="hidden" name="handler" value="${handler.source()}">
          @if(!entry.choices().isEmpty())
            <fieldset>
              <legend>It is held after a restore. Resume from</legend>
              @for(var choice : entry.choices())
                <label class="choice"><input type="radio" name="from" value="${choice.from()}"> ${choice.from()}: sends ${number(choice.send())}, of which ${number(choice.sendAgain())} again, and leaves out ${number(choice.leaveUndelivered())} that the handler may lack</label>
              @endfor
            </fieldset>
            <p class="actions"><button class="primary" name="step" value="recover">Resume from there</button></p>
          @endif
          <div class="actions">
            <button name="step" value="${handler.paused() ? "resume" : "pause"}">${handler.paused() ? "Resume" : "Pause"}</button>
            <label class="choice"><input type="checkbox" name="sure" value="yes"> The handler does not need what is queued</label>
            <button name="step" value="skip">Drop it</button>
          </div>
        </form>
      @endif
    </section>
  @endfor
`)
