@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@param PageContext context
@param SourcePageController.Listing page
@template.layout(context = context, title = "Sources", section = "sources", content = @`
  <h1>Sources</h1>
  <p class="lead">A provider reaches the same path through your proxy. Counts are since each ingest instance started.</p>
  @if(!page.ingestIsUp())
    <p class="notice bad">Ingest is not reporting, so counts, secrets and refusals may be missing.</p>
  @endif
  @if(page.configuration().rejected() != null)
    <p class="notice bad">An edit to the configuration was not applied: ${page.configuration().rejected()}</p>
  @endif
  @if(!page.configuration().needsRestart().isEmpty())
    <p class="notice warn">These edits need a restart: ${String.join(", ", page.configuration().needsRestart())}</p>
  @endif
  @if(page.entries().isEmpty())
    <section class="card"><p class="empty">The configuration has no sources.</p></section>
  @endif
  @for(SourcePageController.Entry entry : page.entries())
    !{var seen = entry.seen();}
    <section class="card">
      <div id="source-${seen.source()}" class="source" data-live="5">
        <div class="heading">
          <h2>${seen.source()}</h2>@template.parts.state(of = entry.source().mode())
          <span class="hint">${label(entry.source().provider())}, for the merchant ${entry.source().merchant()}</span>
        </div>
        <dl class="fields across">
          @template.parts.field(name = "URL", value = entry.url().toString())
          @template.parts.field(name = "Last event", value = seen.lastAcceptedAt() == null ? "None seen" : time(seen.lastAcceptedAt()), isId = false)
          @template.parts.field(name = "Accepted", value = number(seen.accepted()), isId = false)
          @template.parts.field(name = "Refused", value = number(seen.refused().values().stream().mapToLong(Long::longValue).sum()), isId = false)
          @template.parts.field(name = "Asked to retry", value = number(seen.unavailable()), isId = false)
        </dl>
        <ul class="rows">
          @for(var secret : seen.secrets())
            <li>
              <span>Secret ${secret.place()} <span class="hint">${secret.name()} ${secret.expiresAt() == null ? "" : "expires " + time(secret.expiresAt())}</span></span>
              <span class="when">${secret.lastUsedAt() == null ? "Not used since " + time(secret.watchedSince()) : "Last used " + time(secret.lastUsedAt())}</span>
            </li>
          @endfor
        </ul>
        @if(!seen.recentRefusals().isEmpty())
          <h3>Recent refusals</h3>
          <ul class="rows scrolls" tabindex="0" aria-label="Recent refusals">
            @for(var refusal : seen.recentRefusals())
              <li><span>${label(refusal.reason())} <span class="hint">${count(refusal.bytes(), "byte")}</span><small>${refusal.detail()}</small><small>${RefusalAdvice.of(refusal.reason())}</small></span><span class="when">${time(refusal.at())}</span></li>
            @endfor
          </ul>
        @endif
      </div>
      @if(context.mayCall("POST", "/console/sources/{name}/backfill") && dev.semel.repair.backfill.BackfillJob.whyNot(entry.source()).isEmpty())
        <form class="filters" method="post" action="/console/sources/${seen.source()}/backfill">
          @template.parts.formToken(context = context)
          <label>Since <input name="since" placeholder="2h, or 2026-03-01" spellcheck="false"></label>
          <button name="dry_run" value="true">Count what ${seen.source()} missed</button>
          <button>Backfill ${seen.source()}</button>
        </form>
      @endif
      @if(context.mayCall("POST", "/console/sources/{name}/explain"))
        <details>
          <summary>Explain a request that ${seen.source()} refused</summary>
          <form method="post" action="/console/sources/${seen.source()}/explain">
            @template.parts.formToken(context = context)
            <label>Its headers, an empty line, and its body <textarea name="capture" rows="6" required spellcheck="false" autocomplete="off"></textarea></label>
            <label>When it arrived <input name="at" placeholder="Now, or 2026-03-31T18:00:00Z" spellcheck="false"></label>
            <div class="actions"><button>Explain</button></div>
          </form>
        </details>
      @endif
    </section>
  @endfor
`)
