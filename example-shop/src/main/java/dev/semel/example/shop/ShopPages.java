package dev.semel.example.shop;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.net.URI;
import java.util.UUID;

/** The shop's HTML. No text that a shopper typed appears in it. */
record ShopPages(URI sandbox) {

    static final String REFRESH = "<meta http-equiv=refresh content=1>";

    /** The order's ID is chosen here, so a double click makes one order. */
    String cart() {
        return page(
                "Your cart", cartForm(new Order(UUID.randomUUID().toString(), 1, "shop-stripe", 1, null), "Check out"));
    }

    /** The two scripts are where the provider's component goes. */
    String checkout(Order order, JsonNode nextAction, String returnUrl, String notice) {
        return page("Pay " + money(order.total()), """
                <p role=alert>%s</p>
                <div id=payment></div>
                <script src="%s/shopper/checkout.js"></script>
                <script>SandboxCheckout.mount(document.getElementById("payment"), %s, "%s")</script>
                <h2>Change your cart</h2>%s""".formatted(
                notice, sandbox, nextAction.toString().replace("<", "\\u003c"), returnUrl, cartForm(order, "Change")));
    }

    String waiting(Order order) {
        return page(
                "Waiting for your payment",
                REFRESH + "<p><a href=/orders/%s>Back to the order</a></p>".formatted(order.id()));
    }

    String paid(Order order, Order.Paid paid, long parcels, boolean refundIsUnderWay) {
        String refund = paid.refunded() > 0
                ? "<p>Refunded: %s</p>".formatted(money(paid.refunded()))
                : refundIsUnderWay
                        ? REFRESH + "<p>Your refund is under way.</p>"
                        : "<form method=post action=/orders/%s/refund><button>Refund</button></form>"
                                .formatted(order.id());
        return page(
                "Thank you",
                "<p>Paid: %s</p><p>Parcels shipped: %d</p>%s<p><a href=/>New order</a></p>"
                        .formatted(money(order.total()), parcels, refund));
    }

    private static String cartForm(Order order, String button) {
        return """
                <form method=post action=/orders/%s>
                <p><label>Teapots at %s <input name=teapots type=number min=1 max=99 required value=%d></label></p>
                <p><label>Provider <select name=source><option value=shop-stripe>Stripe<option value=shop-adyen %s>Adyen</select></label></p>
                <button>%s</button></form>""".formatted(
                        order.id(),
                        money(Order.PRICE),
                        order.teapots(),
                        order.source().equals("shop-adyen") ? "selected" : "",
                        button);
    }

    static String page(String title, String body) {
        return """
                <!doctype html><html lang=en><meta name=viewport content="width=device-width"><title>%s</title>
                <body style="font: 1rem/1.5 system-ui; max-width: 30rem; margin: 3rem auto; padding: 0 1rem"><h1>%1$s</h1>%s""".formatted(title, body);
    }

    private static String money(long cents) {
        return Order.CURRENCY + " " + BigDecimal.valueOf(cents, 2);
    }
}
