@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.view.*
@param Chart chart
@param Chart.Span span
<figure class="card chart ${chart.tone()}">
  <figcaption><h3>${chart.title()}</h3><strong>${chart.headline()}</strong> <span class="hint">${chart.note()}</span></figcaption>
  <p class="axis"><span></span><span>${chart.top().isEmpty() ? "" : "peak " + chart.top()}</span></p>
  <svg viewBox="0 0 ${chart.bars().size() * 10} 100" preserveAspectRatio="none" role="img" aria-label="${chart.title()} in the last ${span.label()}">
    @for(int place = 0; place < chart.bars().size(); place++)
      !{Chart.Bar bar = chart.bars().get(place);}
      @if(bar.height() > 0)
        <rect x="${place * 10}" y="${100 - bar.height()}" width="8" height="${bar.height()}"><title>${bar.label()}</title></rect>
      @endif
    @endfor
  </svg>
  <p class="axis"><span>${span.label()} ago</span><span>now</span></p>
</figure>
