@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@import dev.semel.admin.approval.ApprovalState
@param PageContext context
@param ApprovalPageController.Listing page
@template.layout(context = context, title = "Approvals", section = "approvals", content = @`
  <div class="heading spread">
    <h1>Approvals</h1>
    <form class="filters" action="/console/approvals">
      @template.parts.select(form = context.query(), name = "state", caption = "State", options = java.util.List.of(ApprovalState.values()), blank = "Any")
      <button>Filter</button>
    </form>
  </div>
  @if(!page.required())
    <p class="lead">Changes need no second person here. To ask for one, set <code>approvals.required</code>.</p>
  @endif
  <section class="card">
    @if(page.requests().data().isEmpty())
      <p class="empty">No requests.</p>
    @endif
    <ul class="rows">
      @for(var request : page.requests().data())
        <li>
          <span><a href="${Links.approval(request.id())}">${request.summary()}</a>
            <small>${request.askedBy()}, ${time(request.askedAt())}@if(request.effect() != null): ${request.effect().inBrief()}@endif</small></span>
          @template.parts.state(of = request.state())
        </li>
      @endfor
    </ul>
  </section>
  @template.parts.older(cursor = page.requests().nextCursor(), link = Links.to("/console/approvals", "state", context.query().get("state"), "cursor", page.requests().nextCursor()))
`)
