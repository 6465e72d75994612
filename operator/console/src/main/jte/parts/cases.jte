@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.view.*
@import dev.semel.ledger.cases.Cases
@param java.util.List<Cases.Case> cases
<table class="stack">
  <thead><tr><th>Case</th><th>Source</th><th>State</th><th>Opened</th></tr></thead>
  <tbody>
  @for(Cases.Case found : cases)
    <tr>
      <td><a href="${Links.caseDetail(found.id())}">${label(found.kind())}</a><small>${found.summary()}</small></td>
      <td data-label="Source" class="whole">${found.source()}</td>
      <td data-label="State">@template.parts.state(of = found.state())</td>
      <td data-label="Opened" class="when">${time(found.openedAt())}</td>
    </tr>
  @endfor
  </tbody>
</table>
