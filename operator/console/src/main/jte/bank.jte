@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@import dev.semel.database.jobs.Upload
@import dev.semel.reconciliation.bank.statement.CsvMapping
@import java.util.List
@param PageContext context
@param BankPageController.Statements page
!{boolean mayImport = context.mayCall("POST", "/console/bank");}
@template.layout(context = context, title = "Bank", section = "bank", content = @`
  <h1>Bank</h1>
  <p class="lead">Statements show that payouts arrived. Semel matches them, and a payout's page lets you say otherwise.</p>
  @template.parts.notice(notice = page.notice())
  @if(mayImport)
    <form id="upload" class="card" method="post" action="/console/bank" data-piece-bytes="${Upload.PIECE_BYTES}" data-most-pieces="${Upload.MOST_PIECES}">
      @template.parts.formToken(context = context)
      <input type="hidden" name="uploads">
      <div class="grid">
        <label class="double">Statements in camt.053, MT940, OFX, CSV or .xlsx <input type="file" multiple required></label>
        @template.parts.input(form = page.form(), name = "currency", caption = "Currency", example = "As the file says")
        @template.parts.input(form = page.form(), name = "bank_account", caption = "Bank account", example = "As the file says")
        @template.parts.spelling(form = page.form())
      </div>
      <details>
        <summary>Name a table's columns</summary>
        <div class="grid">
          @for(CsvMapping.Field field : CsvMapping.Field.values())
            @template.parts.input(form = page.form(), name = "column_" + field, caption = label(field.name()) + " column", example = "Its usual name")
          @endfor
        </div>
      </details>
      <div class="actions"><button class="primary">Upload and preview</button><output class="hint"></output></div>
    </form>
  @endif
  <section class="card">
    <h2>Imports</h2>
    @if(page.imports().data().isEmpty())<p class="empty">No statement has been imported.</p>@endif
    <ul class="rows">
      @for(var done : page.imports().data())
        <li>
          <span>${done.files()}<small>${text(done.firstDay())} to ${text(done.lastDay())}. New entries: ${number(done.added())} of ${number(done.entries())}. By ${done.operator()} at ${time(done.importedAt())}.${done.addsUp() ? "" : " It does not add up."}</small></span>
          @if(done.undoneAt() != null)
            <span class="tag plain">Undone</span>
          @elseif(mayImport)
            <form method="post" action="/console/bank/${done.id()}/undo">@template.parts.formToken(context = context)<button>Undo…</button></form>
          @else
            <span></span>
          @endif
        </li>
      @endfor
    </ul>
  </section>
  @template.parts.older(cursor = page.imports().nextCursor(), caption = "Older imports", link = Links.to("/console/bank", "older", page.imports().nextCursor()))
  <section class="card">
    <div class="heading spread">
      <h2>Entries</h2>
      <form class="filters" action="/console/bank">
        @template.parts.input(form = context.query(), name = "text", caption = "Text")
        <label class="choice"><input type="checkbox" name="matched" value="false" checked="${context.query().get("matched").equals("false")}"> Unmatched</label>
        <button>Filter</button>
      </form>
    </div>
    <ul class="rows">
      @for(var entry : page.entries().data())
        <li>
          <span>${entry.day().toString()} @for(var payout : entry.payouts())<a class="id" href="${Links.payout(payout.id())}">${payout.id()}</a> @endfor<small>${entry.text()}</small></span>
          <span>${money(entry.amount(), entry.currency())}</span>
        </li>
      @endfor
    </ul>
  </section>
  @template.parts.older(cursor = page.entries().nextCursor(), link = context.query().link("/console/bank", List.of("text", "matched"), "cursor", page.entries().nextCursor()))
`)
