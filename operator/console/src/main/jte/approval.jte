@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@import dev.semel.admin.approval.ApprovalState
@param PageContext context
@param ApprovalPageController.Detail page
!{var request = page.request();}
@template.layout(context = context, title = label(request.kind()), section = "approvals", content = @`
  <div class="heading"><h1>${label(request.kind())}</h1>@template.parts.state(of = request.state())</div>
  <p class="lead">${request.summary()}</p>
  @template.parts.notice(notice = page.notice())
  @if(request.state().isBusy())
    <p id="working" class="notice" data-live="1">${request.state() == ApprovalState.PREPARING ? "Semel is working out the effect." : "Semel is checking that the effect is still the same."} Nothing has changed yet.</p>
  @elseif(request.state() == ApprovalState.PENDING)
    <p class="notice warn">Nothing has changed yet. This waits for another operator until ${time(request.expiresAt())}.</p>
  @elseif(request.note() != null && !page.notice().isFailure())
    <p class="notice bad">${PageWording.of(request.note())}</p>
  @endif

  <div class="pair">
    @if(request.effect() != null)
      @template.parts.effect(effect = request.effect())
    @endif
    <section class="card">
      <h2>The request</h2>
      <dl class="fields columns">
        @template.parts.field(name = "Request", value = request.id())
        @template.parts.field(name = "Asked", value = request.askedBy() + ", " + time(request.askedAt()), isId = false)
        @if(request.decidedBy() != null)
          @template.parts.field(name = "Decided", value = request.decidedBy() + ", " + time(request.decidedAt()), isId = false)
        @endif
        @if(page.job() != null)
          @template.parts.field(name = "Its job", value = page.job().id() + " is " + page.job().state() + (page.job().error() == null ? "" : ": " + PageWording.of(page.job().error())), isId = false)
        @endif
      </dl>
      @if(page.job() != null)
        <p><a href="${Links.job(page.job())}">Follow the job</a></p>
      @endif
      @if(request.request() != null)<div class="payload"><pre tabindex="0">${indented(request.request())}</pre></div>@endif
      @if(request.result() != null)<h2>The result</h2><div class="payload"><pre tabindex="0">${indented(request.result())}</pre></div>@endif
    </section>
  </div>

  @if(request.state() == ApprovalState.PENDING && page.mayDecide())
    <form class="card" method="post" action="${Links.approval(request.id())}">
      @template.parts.formToken(context = context)
      <label>Reason, if you reject it <textarea name="reason" rows="2" maxlength="2000"></textarea></label>
      <div class="actions">
        @if(!page.isOwn())<button class="primary" name="step" value="approve">Approve</button>@endif
        <button name="step" value="reject">${page.isOwn() ? "Take it back" : "Reject"}</button>
      </div>
    </form>
  @endif
`)
