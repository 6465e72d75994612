@import dev.semel.console.view.*
@param PayloadView payload
<div class="payload">
  @if(payload.masked() != null)<pre tabindex="0">${payload.masked()}</pre>@endif
  <p class="hint">${payload.note()}</p>
</div>
