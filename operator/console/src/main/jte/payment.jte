@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@param PageContext context
@param PaymentPageController.Detail page
!{var payment = page.payment();}
@template.layout(context = context, title = "Payment", section = "payments", content = @`
  <div class="heading">
    <h1>Payment@if(payment.currency() != null) of ${money(payment.amount(), payment.currency())}@endif</h1>
    @template.parts.state(of = payment.state())
  </div>
  @if(page.order() != null)
    <p class="notice verdict ${page.order().tone()}" data-unsure="${page.order().booksBehind()}">${page.order().verdict()}</p>
  @endif
  @if(payment.incompleteHistory())
    <p class="notice warn">${payment.imported() ? "Its history begins with imported totals." : "Its beginning was not received, so its totals may be too low."}</p>
  @endif
  <section class="card">
    <h2>For the customer</h2>
    @for(String sentence : page.story())<p>${sentence}</p>@endfor
    @if(context.mayCall("POST", "/console/payments/{id}/refresh"))
      <form class="actions" method="post" action="${Links.payment(payment.id())}/refresh">
        @template.parts.formToken(context = context)
        <button>Ask the provider now</button>
      </form>
    @endif
  </section>
  @if(page.order() != null && page.order().payments().data().size() > 1)
    <section class="card"><h2>Payments of this order</h2>@template.parts.payments(payments = page.order().payments().data())</section>
  @endif

  <div class="sided">
    <section class="card">
      <h2>Details</h2>
      <ul class="rows">
        <li>Captured<b>${money(payment.captured(), payment.currency())}</b></li>
        <li>Refunded<b>${money(payment.refunded(), payment.currency())}</b></li>
        <li>Charged back<b>${money(payment.chargedBack(), payment.currency())}</b></li>
        @for(var refund : payment.refunds())
          <li><span>Refund @template.parts.state(of = refund.state())<small class="id">${refund.providerId()}</small></span><span>${money(refund.amount(), payment.currency())}</span></li>
        @endfor
        @for(var dispute : payment.disputes())
          <li><span>Dispute @template.parts.state(of = dispute.state())<small class="id">${dispute.providerId()}</small></span><span>${money(dispute.amount(), payment.currency())}</span></li>
        @endfor
      </ul>
      <dl class="fields">
        @template.parts.field(name = "Order", value = payment.orderId())
        @template.parts.field(name = "Provider ID", value = payment.providerId())
        @template.parts.field(name = "Payment ID", value = payment.id())
        @template.parts.field(name = "Idempotency key", value = payment.idempotencyKey())
        @template.parts.field(name = "Source", value = payment.source())
        @template.parts.field(name = "Sub-account", value = payment.subAccount())
        @template.parts.field(name = "Customer", value = payment.customerId())
        @template.parts.field(name = "Invoice", value = payment.invoiceId())
        @template.parts.field(name = "Subscription", value = payment.subscriptionId())
      </dl>
    </section>

    <section class="card">
      <h2>Timeline</h2>
      <ol class="timeline">
        @for(Timeline.Item item : page.timeline())
          <li data-lane="${item.category()}">
            <p class="stamp"><b>${item.category()}</b> <time datetime="${item.at().toString()}">${time(item.at())}</time></p>
            <div>
              <p class="heading">
                @if(item.caseId() != null)<a href="${Links.caseDetail(item.caseId())}"><b>${item.title()}</b></a>@else<b>${item.title()}</b>@endif
                @if(!item.tag().text().isEmpty())<span class="tag ${item.tag().tone()}">${item.tag().text()}</span>@endif
              </p>
              @if(!item.reference().isEmpty())<small class="id">${item.reference()}</small>@endif
              @for(String line : item.lines())<small>${line}</small>@endfor
              @if(item.payload() != null)
                <details data-payload><summary>Payload</summary><a href="${item.payload()}">Open the event</a></details>
              @endif
            </div>
          </li>
        @endfor
      </ol>
    </section>
  </div>
`)
