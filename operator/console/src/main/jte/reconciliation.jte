@import dev.semel.console.view.*
@import dev.semel.database.jobs.Upload
@import java.util.List
@param PageContext context
@param JobForm page
!{Form form = page.form();}
@template.layout(context = context, title = "Reconciliation", section = "reconciliation", content = @`
  <h1>Reconciliation</h1>
  <p class="lead">Compare a provider's settlement reports with the ledger. Each difference becomes a case.</p>
  @template.parts.notice(notice = page.notice())
  @if(context.mayCall("POST", "/console/reconciliation"))
    <form id="upload" class="card" method="post" action="/console/reconciliation" data-piece-bytes="${Upload.PIECE_BYTES}" data-most-pieces="${Upload.MOST_PIECES}">
      @template.parts.formToken(context = context)
      <input type="hidden" name="uploads">
      <div class="grid">
        @template.parts.select(form = form, name = "source", caption = "Source", options = page.sources(), verbatim = true)
        <label class="double">Reports in CSV or .xlsx <input type="file" multiple required></label>
        @template.parts.input(form = form, name = "time_zone", caption = "Time zone", example = "As the file says, or Europe/Paris")
        @template.parts.select(form = form, name = "date_order", caption = "Date order", options = List.of("day-first", "month-first"), blank = "As the file shows")
        @template.parts.select(form = form, name = "decimal_mark", caption = "Decimal mark", options = List.of("point", "comma"), blank = "As the file shows")
      </div>
      <div class="actions"><button class="primary">Upload and reconcile</button><label class="choice"><input type="checkbox" name="preview" value="yes"> Show what it books first</label><output class="hint"></output></div>
    </form>
  @endif
  @template.parts.jobs(page = page, path = "/console/reconciliation", empty = "No report has been reconciled.")
`)
