@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.view.*
@param java.util.List<CaseRow> rows
@param boolean selectable = false
<table class="stack">
  <thead><tr><th>Case</th><th>Order</th><th class="n">Amount</th><th>Source</th><th>State</th><th>Opened</th></tr></thead>
  <tbody>
  @for(CaseRow row : rows)
    !{var found = row.found();}
    <tr>
      <td>@if(selectable)<input type="checkbox" name="case" value="${found.id()}" aria-label="Select ${found.id()}"> @endif<a href="${Links.caseDetail(found.id())}">${label(found.kind())}</a><small>${PageWording.of(found.summary())}</small></td>
      <td data-label="Order"><span class="id">${text(row.order())}</span></td>
      <td data-label="Amount" class="n">${text(row.amount())}</td>
      <td data-label="Source" class="whole">${found.source()}</td>
      <td data-label="State">@template.parts.state(of = found.state())</td>
      <td data-label="Opened" class="when">${time(found.openedAt())}</td>
    </tr>
  @endfor
  </tbody>
</table>
