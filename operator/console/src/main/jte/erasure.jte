@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@param PageContext context
@param ErasurePageController.Detail page
!{var result = page.result();}
@template.layout(context = context, title = "Erasure", section = "erasure", content = @`
  <h1>Erasure</h1>
  <p class="lead">Remove what the database holds about a customer. The money stays in the books.</p>
  @template.parts.notice(notice = page.notice())
  @if(result != null)
    <section class="card">
      <h2>${result.dryRun() ? "What would be erased" : "What was erased"}</h2>
      @if(result.removed().payments().isEmpty())
        <p class="notice warn">${result.repeated() ? "This customer was erased before, and no payment names them." : "No payment names this customer. Check the ID, whose letter case matters."}</p>
      @endif
      <dl class="figures">
        @template.parts.figure(name = "Payments", value = number(result.removed().payments().size()))
        @template.parts.figure(name = "Events", value = number(result.removed().events()))
        @template.parts.figure(name = "API calls", value = number(result.removed().apiCalls()))
        @template.parts.figure(name = "Cases", value = number(result.removed().cases()))
      </dl>
      <h2>What remains</h2>
      <ul class="rows">
        @for(String call : result.kept().unresolvedCalls())<li><span>The call ${call} keeps its request until it is settled</span></li>@endfor
        @for(String payment : result.kept().namedInReferences())<li><span>${payment} keeps the ID as part of another reference</span></li>@endfor
        @for(var copy : result.kafka())
          <li><span>${copy.topic()}<small>${copy.holds()}</small></span><span class="when">${copy.until() == null ? "No limit" : "Until " + time(copy.until())}</span></li>
        @endfor
      </ul>
      @if(result.dryRun())
        <form class="actions" method="post" action="/console/erasure">
          @template.parts.formToken(context = context)
          @for(String field : java.util.List.of("customer", "merchant", "reason"))<input type="hidden" name="${field}" value="${page.form().get(field)}">@endfor
          <button class="primary" name="step" value="erase">${page.needsApproval() ? "Ask for approval" : "Erase"}</button>
          <span class="hint">Nothing has changed yet. An erasure cannot be undone.</span>
        </form>
      @endif
    </section>
  @endif
  <form class="card" method="post" action="/console/erasure" autocomplete="off">
    @template.parts.formToken(context = context)
    <div class="grid">
      @template.parts.input(form = page.form(), name = "customer", caption = "Customer ID")
      @template.parts.select(form = page.form(), name = "merchant", caption = "Merchant", options = page.merchants(), blank = page.mayChooseAll() ? "All" : null, verbatim = true)
      @template.parts.input(form = page.form(), name = "reason", caption = "Reason", example = "Your ticket, without personal data")
    </div>
    <div class="actions"><button name="step" value="preview">Preview</button></div>
  </form>
`)
