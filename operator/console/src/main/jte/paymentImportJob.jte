@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.view.*
@import dev.semel.database.jobs.Job
@param PageContext context
@param PaymentImportView page
@template.layout(context = context, title = "Import", section = "import", content = @`
  @template.parts.job(context = context, job = page.job(), title = "Import")
  @if(page.isUndone())<p class="notice warn">This import was undone. The figures are from when it was made.</p>@endif
  @if(page.job().state() == Job.State.DONE)
    !{var imported = page.job().result();}
    @if(imported.dryRun())<p class="notice plain">This was a dry run. Nothing was booked.</p>@endif
    @for(String note : imported.notes())<p class="notice warn">${PageWording.of(note)}</p>@endfor
    <dl class="card figures">
      @template.parts.figure(name = "New payments", value = number(imported.tally().added()))
      @template.parts.figure(name = "Changed", value = number(imported.tally().changed()))
      @template.parts.figure(name = "The same as before", value = number(imported.tally().unchanged()))
      @template.parts.figure(name = "Since the start, only compared", value = number(imported.tally().sinceStart()))
      @template.parts.importSums(sums = imported.tally().booked())
    </dl>
    @template.parts.findings(title = "Payments that do not add up", findings = imported.tally().doubts())
    @template.parts.findings(title = "Payments since the start that differ from the ledger", findings = imported.tally().differences())
  @endif
  @if(page.canUndo() && context.mayCall("POST", "/console/import/{id}/undo"))
    <form class="card" method="post" action="/console/import/${page.job().id()}/undo">
      @template.parts.formToken(context = context)
      <label>If this import was a mistake, say why <input name="reason" required maxlength="2000"></label>
      <div class="actions"><button>Preview undoing it</button></div>
    </form>
  @endif
`)
