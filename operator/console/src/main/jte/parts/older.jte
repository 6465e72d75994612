@param String cursor
@param String link
@param String caption = "Older"
@if(cursor != null)
  <p class="more"><a class="button" rel="next" href="${link}">${caption} →</a></p>
@endif
