@import dev.semel.console.*
@import dev.semel.console.view.*
@param PageContext context
@param SignInController.SignIn page
@template.layout(context = context, title = "Sign in", content = @`
  <h1 class="brand"><img src="${AssetController.link("icon.svg")}" alt="" width="32" height="32">Semel</h1>
  @template.parts.notice(notice = page.notice())
  @if(page.offersSignOn())
    <p class="card actions"><a class="button primary" href="${Links.to(Links.SIGN_ON, "next", page.next())}">Sign in with single sign-on</a></p>
  @endif
  <form class="card" method="post" action="/console/sign-in">
    @template.parts.formToken(context = context)
    <input type="hidden" name="next" value="${page.next()}">
    <label>Operator token <input type="password" name="token" required autofocus="${!page.offersSignOn()}" autocomplete="current-password"></label>
    <div class="actions"><button class="${page.offersSignOn() ? null : "primary"}">Sign in</button></div>
  </form>
  <p class="hint">Tokens are under <code>operators</code> in the configuration file.</p>
`)
