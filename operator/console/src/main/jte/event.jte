@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@param PageContext context
@param PaymentPageController.EventDetail page
@template.layout(context = context, title = "Event", section = "payments", content = @`
  <div class="heading"><h1>${page.event().type()}</h1>@template.parts.state(of = page.result().outcome())</div>
  <div class="sided">
    <section class="card">
      <h2>Details</h2>
      <dl class="fields">
        @template.parts.field(name = "Event ID", value = page.event().id())
        @template.parts.field(name = "Source", value = page.source())
        @template.parts.field(name = "Received", value = time(page.event().receivedAt()), isId = false)
        @template.parts.field(name = "Delivered", value = label(times(page.event().duplicates() + 1)), isId = false)
        @template.parts.field(name = "Note", value = page.result().note(), isId = false)
        @template.parts.field(name = "Facts", value = text(String.join("; ", page.event().facts())), isId = false)
        @template.parts.field(name = "Place in Kafka", value = page.event().place())
      </dl>
    </section>
    <section class="card"><h2>Payload</h2>@template.parts.payload(payload = page.payload())</section>
  </div>
`)
