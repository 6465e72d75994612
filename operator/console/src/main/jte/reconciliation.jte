@import dev.semel.console.*
@import dev.semel.console.view.*
@import dev.semel.database.jobs.Upload
@param PageContext context
@param ReconciliationPageController.Forms page
!{Form form = page.runs().form();}
@template.layout(context = context, title = "Reconciliation", section = "reconciliation", content = @`
  <h1>Reconciliation</h1>
  <p class="lead">Compare a provider's settlement reports with the ledger. Each difference becomes a case.</p>
  @template.parts.notice(notice = page.runs().notice())
  @if(context.mayCall("POST", "/console/reconciliation"))
    <form id="upload" class="card" method="post" action="/console/reconciliation" data-piece-bytes="${Upload.PIECE_BYTES}" data-most-pieces="${Upload.MOST_PIECES}">
      @template.parts.formToken(context = context)
      <input type="hidden" name="uploads">
      <div class="grid">
        @template.parts.select(form = form, name = "source", caption = "Source", options = page.runs().sources(), verbatim = true)
        <label class="double">Reports in CSV or .xlsx <input type="file" multiple required></label>
        @template.parts.input(form = form, name = "time_zone", caption = "Time zone", example = "As the file says, or Europe/Paris")
        @template.parts.spelling(form = form)
      </div>
      <div class="actions"><button class="primary">Upload and reconcile</button><label class="choice"><input type="checkbox" name="preview" value="yes" checked="${!form.get("preview").isEmpty()}"> Show what it books first</label><output class="hint"></output></div>
    </form>
    @if(!page.fetchable().isEmpty())
      <form class="card" method="post" action="/console/reconciliation/fetch">
        @template.parts.formToken(context = context)
        <div class="grid">
          @template.parts.select(form = form, name = "source", caption = "Or ask the provider of", options = page.fetchable(), verbatim = true)
          <label>Since <input name="since" value="${form.get("since")}" placeholder="7d, or 2026-03-01" required spellcheck="false"></label>
          @template.parts.input(form = form, name = "until", caption = "Until", example = "now")
          @template.parts.input(form = form, name = "time_zone", caption = "Time zone", example = "UTC")
          @template.parts.input(form = form, name = "sub_account", caption = "Sub account", example = "One that the books do not know yet")
        </div>
        <div class="actions"><button>Fetch and reconcile</button></div>
      </form>
    @endif
  @endif
  @template.parts.jobs(page = page.runs(), path = "/console/reconciliation", empty = "No report has been reconciled.")
`)
