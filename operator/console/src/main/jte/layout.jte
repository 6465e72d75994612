@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@import dev.semel.web.access.Permission
@import gg.jte.Content
@param PageContext context
@param String title
@param String section = ""
@param boolean unread = false
@param Content content
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Semel</title>
  <link rel="icon" href="${AssetController.link("icon.svg")}">
  <link rel="stylesheet" href="${AssetController.link("console.css")}">
  <script defer src="${AssetController.link("console.js")}"></script>
</head>
<body data-reloadable="${context.reloadable()}" data-unread="${unread}">
<p id="trouble" role="alert" hidden></p>
@if(context.isSignedIn())
  <a class="skip" href="#main">Skip to the content</a>
  <header class="top">
    <a class="brand" href="/"><img src="${AssetController.link("icon.svg")}" alt="" width="24" height="24">Semel</a>
    <form class="search" role="search" action="/console/payments">
      <input id="search" type="search" name="q" value="${context.query().get("q")}" maxlength="1000" autocomplete="off" spellcheck="false"
             aria-label="Search" aria-keyshortcuts="/" placeholder="Order, payment, provider or event ID, or idempotency key">
    </form>
    <form class="who" method="post" action="/console/sign-out">
      @template.parts.formToken(context = context)
      <span>${context.operator()}</span>
      <span class="tag plain">${context.user().roles()}</span>
      <button class="quiet">Sign out</button>
    </form>
    <nav aria-label="Pages">
      @for(var group : Links.NAVIGATION)
        <span>
          @for(String name : group)
            @if(name.equals("overview") ? context.user().may(Permission.VIEW, null) : context.mayCall("GET", "/console/" + name))
              <a href="${name.equals("overview") ? "/" : "/console/" + name}" aria-current="${name.equals(section) ? "page" : null}">${label(name)}</a>
            @endif
          @endfor
        </span>
      @endfor
    </nav>
  </header>
@endif
<main id="main" class="${context.isSignedIn() ? null : "alone"}">
  @template.parts.notice(notice = context.done())
  ${content}
</main>
@if(context.isSignedIn())
  <footer>Times are in UTC. Press <kbd>/</kbd> to search.</footer>
@endif
</body>
</html>
