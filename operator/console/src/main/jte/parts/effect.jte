@import dev.semel.console.view.*
@import static dev.semel.console.view.DisplayFormat.*
@param dev.semel.admin.change.Effect effect
<section class="card">
  <h2>The effect</h2>
  @if(effect.money().isEmpty())
    <p class="empty">No money moves.</p>
  @else
    <table class="stack">
      <thead><tr><th>Source</th><th>Account or total</th><th class="n">Moves by</th></tr></thead>
      <tbody>
      @for(var moved : effect.money())
        <tr>
          <td>${moved.source()} <span class="hint">${moved.subAccount()}</span></td>
          <td data-label="Account or total">${label(moved.of())}</td>
          <td data-label="Moves by" class="n">${money(moved.amount(), moved.currency())}</td>
        </tr>
      @endfor
      </tbody>
    </table>
    <p class="hint">On an account, a debit is positive.</p>
  @endif
  <ul class="rows">
    @for(String note : effect.notes())<li><span class="reason">${PageWording.of(note)}</span><span></span></li>@endfor
  </ul>
</section>
