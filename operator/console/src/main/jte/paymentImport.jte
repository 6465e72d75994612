@import dev.semel.console.view.*
@import dev.semel.database.jobs.Upload
@param PageContext context
@param JobForm page
!{Form form = page.form();}
@template.layout(context = context, title = "Import", section = "import", content = @`
  <h1>Import</h1>
  <p class="lead">Load the payments from before Semel, from Stripe's payments export or from a table with the columns provider_id, created_at, currency, amount, captured and refunded.
    A corrected file replaces what was imported for its payments, and an import can be undone on its own page.</p>
  @template.parts.notice(notice = page.notice())
  @if(context.mayCall("POST", "/console/import"))
    <form id="upload" class="card" method="post" action="/console/import" data-piece-bytes="${Upload.PIECE_BYTES}" data-most-pieces="${Upload.MOST_PIECES}">
      @template.parts.formToken(context = context)
      <input type="hidden" name="uploads">
      <div class="grid">
        @template.parts.select(form = form, name = "source", caption = "Source", options = page.sources(), blank = "Choose one", verbatim = true)
        <label class="double">Payments in CSV <input type="file" required></label>
        @template.parts.input(form = form, name = "as_of", caption = "As of", example = "When it was exported: 2026-03-31 18:00")
        @template.parts.input(form = form, name = "time_zone", caption = "Time zone", example = "UTC")
        @template.parts.input(form = form, name = "order_column", caption = "Order column", example = "The one with your order IDs")
        @template.parts.input(form = form, name = "sub_account", caption = "Sub account", example = "For rows that name none")
        @template.parts.spelling(form = form)
      </div>
      <div class="actions">
        <button class="primary">Upload and preview</button>
        <label class="choice"><input type="checkbox" name="minor_units" value="yes" checked="${!form.get("minor_units").isEmpty()}"> Minor units: 5000 means 50.00</label>
        <output class="hint"></output>
      </div>
    </form>
  @endif
  @template.parts.jobs(page = page, path = "/console/import", empty = "No payments have been imported.")
`)
