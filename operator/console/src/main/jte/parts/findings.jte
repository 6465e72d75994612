@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.view.*
@param String title
@param dev.semel.importer.ImportTotals.Findings findings
@if(findings.count() > 0)
  <section class="card">
    <h2>${title}: ${number(findings.count())}</h2>
    <ul class="rows">
      @for(var finding : findings.first())<li><span><span class="id">${finding.providerId()}</span><small>${PageWording.of(finding.what())}</small></span><span></span></li>@endfor
    </ul>
  </section>
@endif
