@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@param PageContext context
@param BooksPageController.Behind page
!{var of = page.of();}
@template.layout(context = context, title = "Entries", section = "books", content = @`
  <h1>${label(of.account())}@if(of.kind() != null): ${of.kind().words()}@endif</h1>
  <p class="lead">The entries of ${of.source()} ${of.subAccount()} that are posted ${of.from() == null ? "from the beginning" : "from " + time(of.from())} ${of.before() == null ? "until now" : "to before " + time(of.before())}. A debit is positive.</p>
  <section class="card">
    @if(page.entries().data().isEmpty())
      <p class="empty">No entries.</p>
    @else
      <table class="stack">
        <thead><tr><th>Entry</th><th>Against</th><th class="n">Amount</th><th>Dated</th></tr></thead>
        <tbody>
        @for(var entry : page.entries().data())
          <tr>
            <td>${label(entry.kind())}${entry.reversal() ? ", reversed" : ""}<small class="id">@if(entry.id().startsWith("entry_"))${entry.subject()}@else<a href="${Links.payment(entry.subject())}">${entry.subject()}</a>@endif</small></td>
            <td data-label="Against">${label(entry.otherAccount())}</td>
            <td data-label="Amount" class="n">${money(entry.amount(), entry.currency())}</td>
            <td data-label="Dated" class="when"><span>${time(entry.occurredAt())}@if(entry.postponedTo() != null)<small>Posted to ${time(entry.postponedTo())}</small>@endif</span></td>
          </tr>
        @endfor
        </tbody>
      </table>
    @endif
  </section>
  @template.parts.older(cursor = page.entries().nextCursor(), link = context.query().link("/console/books/entries", BooksPageController.FIGURE, "cursor", page.entries().nextCursor()))
`)
