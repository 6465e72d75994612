@import static dev.semel.console.view.DisplayFormat.*
@param java.util.List<dev.semel.reconciliation.closing.TieItem> items
<ul class="rows">
  @for(var item : items)
    <li>
      <span>${item.summary()} <span class="hint">${item.source()} ${item.subAccount()}</span><small>${dev.semel.console.view.TieAdvice.of(item)}</small><small class="id">${String.join(", ", item.examples())}</small></span>
      <span>${item.amount() == null ? number(item.count()) : money(item.amount(), item.currency())}</span>
    </li>
  @endfor
</ul>
