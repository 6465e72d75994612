@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@param PageContext context
@param OverviewController.Overview page
@template.layout(context = context, title = "Overview", section = "overview", content = @`
  <div id="health" class="heading" data-live="5">
    <h1>Overview</h1>
    @if(page.status().healthy() && !Trouble.of(page.status()).booksBehind() && page.unreadable() == null)
      <span class="tag good">Every stage is running</span>
    @else
      <span class="tag bad">Needs attention</span>
    @endif
  </div>

  <div id="writes" data-live="5">
    @if(page.unreadable() != null)
      <p class="notice bad"><b>The books could not be read,</b> so their figures are left out. ${page.unreadable()}</p>
    @endif
    @for(var stage : page.status().stages())
      @if((stage.name().equals("forward") || stage.name().equals("api")) && !page.status().isUp(stage.name()))
        <p class="notice bad"><b>The ${stage.name()} role is not up.</b> ${PageWording.of(stage.detail())}</p>
      @endif
    @endfor
    @if(page.status().holdsWrites())
      <p class="notice bad"><b>API writes are held,</b> and answer 503. ${PageWording.of(page.status().writes().waitsFor())}
        <a href="/console/recovery">Recovery</a></p>
    @endif
    @if(page.status().writes() != null && !page.status().writes().missingPayments().isEmpty())
      <p class="notice warn">The books lack payments that were made after the backup, and their orders stay closed.
        <a href="/console/recovery">Recovery</a> lists them.</p>
    @endif
  </div>

  @if(page.isEmpty())
    <section id="first-event" class="card welcome" data-live="5">
      <h2>Send the first event</h2>
      @if(page.firstSource() != null)
        <p>Nothing has arrived yet. This signs an example as ${page.firstSource().name()} would get it, and delivers it:</p>
        <pre tabindex="0">semel send ${page.firstSource().name()}</pre>
      @endif
      <p>For real events, give your provider an address that leads to <code>${page.webhooks().toString()}/webhooks/SOURCE</code>.
        <a href="/console/sources">Sources</a> lists each one, and says why a delivery was refused.</p>
    </section>
  @endif

  <section id="pipeline" data-live="5" aria-label="Pipeline">
    <ol class="pipeline">
      @for(OverviewController.Stage stage : page.stages())
        <li class="card">
          <div class="heading"><h2>${stage.name()}</h2>@template.parts.state(of = stage.state())</div>
          <p class="hint">${stage.job()}</p>
          <p class="rate"><span><strong>${stage.figure()}</strong> ${stage.unit()}</span><span>${stage.waiting()}</span></p>
          @if(!stage.detail().isEmpty())<p class="trouble">${PageWording.of(stage.detail())}</p>@endif
        </li>
      @endfor
    </ol>
    <p class="foundations">
      @for(var stage : page.status().stages())
        @if(stage.name().equals("kafka") || stage.name().equals("database"))
          <span>${label(stage.name())} @template.parts.state(of = stage.state()) ${PageWording.of(stage.detail())}</span>
        @endif
      @endfor
      <span class="hint">Rates are over the last minute. Lag is in Kafka offsets.</span>
    </p>
  </section>

  <div class="heading spread">
    <h2>Traffic</h2>
    <nav class="tabs" aria-label="Span of the charts">
      @for(Chart.Span span : Chart.Span.values())
        <a href="${Links.to("/", "span", span.toString())}" aria-current="${span == page.span() ? "true" : null}">${span.label()}</a>
      @endfor
    </nav>
  </div>
  <section id="charts" class="charts" data-live="5">
    @for(Chart chart : page.charts())
      @template.parts.chart(chart = chart, span = page.span())
    @endfor
  </section>

  <div class="pair">
    <section id="unknown" class="card" data-live="5">
      <h2>Unknown outcomes</h2>
      @if(page.unreadable() != null)
        <p class="trouble">They could not be read.</p>
      @elseif(page.unknown().isEmpty() && page.unknownCalls() == 0)
        <p class="empty">No call to a provider is without an outcome.</p>
      @else
        <ul class="rows">
          @for(var payment : page.unknown())
            <li><a class="id" href="${Links.payment(payment.id())}">${payment.orderId() == null ? payment.id() : payment.orderId()}</a><span>${money(payment.amount(), payment.currency())}</span></li>
          @endfor
        </ul>
        <p class="hint">${count(page.unknownCalls(), "call")} to providers without an outcome. <a href="/console/payments?state=UNKNOWN">All unknown payments</a></p>
      @endif
    </section>
    <section id="open-cases" class="card" data-live="5">
      <h2>Open cases</h2>
      @if(page.status().openCases() == null)
        <p class="trouble">They could not be counted. ${page.status().unchecked().get("open_cases")}</p>
      @elseif(page.status().openCases().isEmpty())
        <p class="empty">Nothing needs a person.</p>
      @else
        <ul class="rows">
          @for(var kind : page.status().openCases().entrySet())
            <li><a href="${Links.to("/console/cases", "kind", kind.getKey())}">${label(kind.getKey())}</a><span>${number(kind.getValue())}</span></li>
          @endfor
        </ul>
      @endif
    </section>
  </div>

  <div id="unknown-types" data-live="5">
    @if(page.status().unknownEventTypes() != null && !page.status().unknownEventTypes().isEmpty())
      <section class="card">
        <h2>Unknown event types</h2>
        <table class="stack">
          <thead><tr><th>Source</th><th>Type</th><th class="n">Events</th></tr></thead>
          <tbody>
          @for(var unknown : page.status().unknownEventTypes())
            <tr>
              <td>${unknown.source()}</td>
              <td data-label="Type" class="id">${unknown.type()}</td>
              <td data-label="Events" class="n">${number(unknown.events())}</td>
            </tr>
          @endfor
          </tbody>
        </table>
        <p class="hint">Semel does not know these types. Look in the provider's manual for whether they move money.</p>
      </section>
    @endif
  </div>

  <section id="balances" class="card" data-live="5">
    <div class="heading spread"><h2>Balances of all time</h2><a href="/console/books">For any date, with fees and payouts</a></div>
    @if(page.unreadable() != null)
      <p class="trouble">They could not be read.</p>
    @elseif(page.balances().isEmpty())
      <p class="empty">No money is booked yet.</p>
    @else
      <table class="stack">
        <thead><tr><th>Source</th><th>Currency</th><th class="n">Captured</th><th class="n">Refunded</th><th class="n">Charged back</th><th class="n">Net</th></tr></thead>
        <tbody>
        @for(var balance : page.balances())
          <tr>
            <td>${balance.source()} <span class="hint">${balance.subAccount()}</span></td>
            <td data-label="Currency">${balance.currency()}</td>
            <td data-label="Captured" class="n">${money(balance.captured(), balance.currency())}</td>
            <td data-label="Refunded" class="n">${money(balance.refunded(), balance.currency())}</td>
            <td data-label="Charged back" class="n">${money(balance.chargedBack(), balance.currency())}</td>
            <td data-label="Net" class="n"><b>${money(balance.net(), balance.currency())}</b></td>
          </tr>
        @endfor
        </tbody>
      </table>
      @if(page.balances().size() == OverviewController.BALANCES_LISTED)
        <p class="hint">These are the first ${page.balances().size()}. <a href="/console/books">Books</a> lists them all.</p>
      @endif
    @endif
  </section>
`)
