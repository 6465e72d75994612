@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@param PageContext context
@param JobForm page
@template.layout(context = context, title = "Jobs", section = "jobs", content = @`
  <h1>Jobs</h1>
  @if(context.mayCall("POST", "/console/jobs"))
    <form class="card" method="post" action="/console/jobs">
      @template.parts.formToken(context = context)
      <p class="actions"><button class="primary" name="job" value="verify">Verify the books</button><span class="hint">Checks payments, journals, the raw topic and the audit log against each other.</span></p>
      @if(context.mayCall("POST", "/console/replay"))
        <div class="actions">
          <button name="job" value="mend">Preview mending the journal</button>
          <label class="choice"><input type="checkbox" name="amounts" value="yes"> Also where a total would change</label>
        </div>
      @endif
    </form>
  @endif
  @template.parts.jobs(page = page, path = "/console/jobs", empty = "No job has run.")
`)
