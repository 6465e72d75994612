@import dev.semel.repair.replay.ReplayJob
@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.view.*
@import dev.semel.database.jobs.Job
@param JobForm page
@param String path
@param String empty
<section class="card">
  <h2>Earlier runs</h2>
  @if(page.jobs().data().isEmpty())
    <p class="empty">${empty}</p>
  @else
    <table class="stack">
      <thead><tr><th>Run</th><th>By</th><th>State</th><th>Started</th></tr></thead>
      <tbody>
      @for(Job<?, ?> job : page.jobs().data())
        <tr>
          <td><a href="${Links.job(job)}">${job.is(ReplayJob.KIND) && job.as(ReplayJob.KIND).request().dryRun() ? "Preview" : JobForm.title(job)}</a><small>${JobForm.describe(job)}</small></td>
          <td data-label="By" class="whole">${job.operator()}</td>
          <td data-label="State">@template.parts.state(of = job.state())</td>
          <td data-label="Started" class="when">${time(job.createdAt())}</td>
        </tr>
      @endfor
      </tbody>
    </table>
  @endif
</section>
@template.parts.older(cursor = page.jobs().nextCursor(), link = Links.to(path, "cursor", page.jobs().nextCursor()))
