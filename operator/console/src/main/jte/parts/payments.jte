@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.view.*
@import dev.semel.ledger.query.PaymentView
@param java.util.List<PaymentView> payments
<table class="stack">
  <thead><tr><th>Payment</th><th>Order</th><th>State</th><th class="n">Amount</th><th class="n">Captured</th><th class="n">Refunded</th><th>Created</th></tr></thead>
  <tbody>
  @for(PaymentView payment : payments)
    <tr>
      <td><a class="id" href="${Links.payment(payment.id())}">${payment.providerId() == null ? payment.id() : payment.providerId()}</a><small>${payment.source()}</small></td>
      <td data-label="Order"><span class="id">${text(payment.orderId())}</span></td>
      <td data-label="State">@template.parts.state(of = payment.state())</td>
      <td data-label="Amount" class="n">${money(payment.amount(), payment.currency())}</td>
      <td data-label="Captured" class="n">${money(payment.captured(), payment.currency())}</td>
      <td data-label="Refunded" class="n">${payment.refunded() == 0 ? "–" : money(payment.refunded(), payment.currency())}</td>
      <td data-label="Created" class="when">${time(payment.createdAt())}</td>
    </tr>
  @endfor
  </tbody>
</table>
