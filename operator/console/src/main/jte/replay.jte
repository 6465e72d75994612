@import dev.semel.console.view.*
@import java.util.List
@param PageContext context
@param JobForm page
!{Form form = page.form();}
@template.layout(context = context, title = "Replay", section = "replay", content = @`
  <h1>Replay</h1>
  <p class="lead">Read stored events again, to correct the books or to feed another service. You see a preview before anything changes.</p>
  @template.parts.notice(notice = page.notice())
  @if(context.mayCall("POST", "/console/replay"))
    <form class="card" method="post" action="/console/replay">
      @template.parts.formToken(context = context)
      <div class="grid">
        @template.parts.input(form = form, name = "since", caption = "Received since", example = "2h, 2026-03-31 or 2026-03-31 18:00")
        @template.parts.input(form = form, name = "until", caption = "Until", example = "now")
        @template.parts.input(form = form, name = "zone", caption = "Time zone", example = "UTC")
        @template.parts.select(form = form, name = "source", caption = "Source", options = page.sources(), blank = "All", verbatim = true)
        @template.parts.input(form = form, name = "type", caption = "Event type", example = "All, or such as charge.*")
        @template.parts.input(form = form, name = "payment", caption = "One payment", example = "Any of its IDs")
        @template.parts.select(form = form, name = "from", caption = "Read from", options = List.of("clean", "raw", "changes"))
        @template.parts.select(form = form, name = "to", caption = "Send to", options = List.of("ledger", "handler", "topic"))
        @template.parts.input(form = form, name = "to_topic", caption = "To topic", example = "Only when sending to a topic")
      </div>
      <div class="actions"><button class="primary">Preview</button><label class="choice"><input type="checkbox" name="again" value="true" checked="${!form.get("again").isEmpty()}"> Again: also send what the topic has</label><span class="hint">An empty field selects everything.</span></div>
    </form>
  @endif
  @template.parts.jobs(page = page, path = "/console/replay", empty = "Nothing has been replayed.")
`)
