// Stands in for Stripe's Payment Element and Adyen's Drop-in. It takes a checkout's next_action as Semel gives it.
const SandboxCheckout = (() => {
  const action = new URL("pay", document.currentScript.src);
  const cards = {
    pm_card_visa: "A card that works",
    pm_card_authenticationRequired: "A card that needs 3-D Secure",
    pm_card_chargeDeclined: "A card that is declined",
  };
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function mount(parent, nextAction, returnUrl) {
    const form = element("form", { method: "post", action });
    const hidden = { client_secret: nextAction.client_secret, sessionData: nextAction.sessionData, return_url: returnUrl };
    for (const [name, value] of Object.entries(hidden)) {
      form.append(element("input", { type: "hidden", name, value: value ?? "" }));
    }
    const choice = element("select", { name: "payment_method" });
    choice.append(...Object.entries(cards).map(([token, text]) => new Option(text, token)));
    const label = element("label", { textContent: "Card " });
    label.append(choice);
    form.append(label, " ", element("button", { textContent: "Pay" }));
    parent.append(form);
  }

  return { mount };
})();
