@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.view.*
@import dev.semel.database.jobs.Job
@param PageContext context
@param Job<?, ?> job
@param String title
<div class="heading"><h1>${title}</h1>@template.parts.state(of = job.state())</div>
<p class="lead">${JobForm.describe(job)}. Started by ${job.operator()} at ${time(job.createdAt())}.</p>
@if(job.state() == Job.State.RUNNING)
  <section class="card">
    <div id="progress" data-live="1">
      <progress aria-label="Progress" max="${Math.max(1, job.total())}" value="${job.done()}"></progress>
      <p class="hint">${job.total() == 0 ? "Starting" : 100 * job.done() / job.total() + "%"}. ${PageWording.of(job.error())}</p>
    </div>
    @if(context.mayCall("POST", "/console/jobs/{id}/cancel"))
      <form class="actions" method="post" action="/console/jobs/${job.id()}/cancel">
        @template.parts.formToken(context = context)
        <button>Stop</button><span class="hint">What it has already done stays.</span>
      </form>
    @endif
  </section>
@elseif(job.error() != null)
  <p class="notice bad" role="alert">${PageWording.of(job.error())}</p>
@endif
