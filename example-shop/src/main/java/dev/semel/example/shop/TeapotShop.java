package dev.semel.example.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The shop's routes. It serves one request at a time, where a real shop would lock the order's row. */
public record TeapotShop(OrderFile orders, Checkout checkout, Warehouse warehouse, ShopPages pages) {

    private static final Pattern ORDER_PATH = Pattern.compile("/orders/([\\w-]{1,36})(|/return|/refund)");
    private static final int LARGEST_BODY = 1 << 20;

    /** For a redirect, the text is its address. */
    private record Reply(int status, String text) {
        static Reply problem(int status, String title) {
            return new Reply(status, ShopPages.page(title, "<p><a href=/>Back to the shop</a></p>"));
        }
    }

    public static void main(String[] arguments) throws IOException {
        URI address = URI.create("http://127.0.0.1:" + setting("SHOP_PORT"));
        OrderFile orders = new OrderFile(Path.of(setting("SHOP_DATA"), "orders.json"));
        TeapotShop shop = new TeapotShop(
                orders,
                new Checkout(URI.create(setting("SHOP_SEMEL_URL")), setting("SHOP_API_KEY"), address, orders),
                new Warehouse(setting("SHOP_WEBHOOK_SECRET"), orders),
                new ShopPages(URI.create(setting("SHOP_SANDBOX_URL"))));
        HttpServer server = HttpServer.create();
        try {
            server.bind(new InetSocketAddress(address.getHost(), address.getPort()), 64);
        } catch (BindException e) {
            System.err.printf(
                    "The shop cannot listen on port %d: %s. Set SHOP_PORT to a free port.%n",
                    address.getPort(), e.getMessage());
            System.exit(1);
        }
        server.createContext("/", shop::serve);
        server.start();
        System.out.println("The shop is open: " + address);
    }

    private Reply route(HttpExchange request) throws IOException {
        String path = request.getRequestURI().getPath();
        byte[] body = request.getRequestBody().readNBytes(LARGEST_BODY);
        if (path.equals("/")) {
            return new Reply(200, pages.cart());
        }
        if (path.equals("/changes")) {
            return new Reply(warehouse.receive(request.getRequestHeaders(), body), "");
        }
        Matcher target = ORDER_PATH.matcher(path);
        if (!target.matches()) {
            return Reply.problem(404, "No such page");
        }
        String action = request.getRequestMethod() + target.group(2);
        if (action.equals("POST")) {
            return saveCart(target.group(1), fields(new String(body, UTF_8)));
        }
        Order order = orders.find(target.group(1)).orElse(null);
        if (order == null) {
            return Reply.problem(404, "No such order");
        }
        Map<String, String> query =
                fields(Objects.toString(request.getRequestURI().getRawQuery(), ""));
        Order.Paid paid = order.paid();
        return switch (action) {
            case "GET" -> new Reply(200, orderPage(order, query));
            case "GET/return" ->
                toOrder(
                        order.id(),
                        switch (checkout.afterReturn(order, query)) {
                            case PAYING -> "?waiting";
                            case DECLINED -> "?declined";
                            case UNPAID -> "";
                        });
            case "POST/refund" ->
                paid != null && checkout.refund(order, paid)
                        ? toOrder(order.id(), "?refunding")
                        : Reply.problem(409, "The order cannot be refunded");
            default -> Reply.problem(404, "No such page");
        };
    }

    private Reply saveCart(String id, Map<String, String> form) throws IOException {
        String source = form.getOrDefault("source", "");
        if (!form.getOrDefault("teapots", "").matches("[1-9]\\d?") || !source.matches("shop-(stripe|adyen)")) {
            return Reply.problem(400, "Choose from 1 to 99 teapots, and a provider");
        }
        int teapots = Integer.parseInt(form.getOrDefault("teapots", ""));
        Order order = orders.find(id).orElse(null);
        if (order == null) {
            orders.save(new Order(id, teapots, source, 1, null), false);
        } else if ((order.teapots() != teapots || !order.source().equals(source))
                && !checkout.replace(order, order.withNewCheckout(teapots, source))) {
            return toOrder(id, "?unchanged");
        }
        return toOrder(id, "");
    }

    private String orderPage(Order order, Map<String, String> query) throws IOException {
        Order.Paid paid = order.paid();
        if (paid != null) {
            return pages.paid(
                    order,
                    paid,
                    Collections.frequency(orders.read().shipments(), order.id()),
                    query.containsKey("refunding"));
        }
        JsonNode nextAction = checkout.open(order).path("next_action");
        if (nextAction.isNull() || query.containsKey("waiting")) {
            return pages.waiting(order);
        }
        String notice = query.containsKey("declined")
                ? "Your card was declined. Try another."
                : query.containsKey("unchanged") ? "The cart is unchanged, because a payment may be under way." : "";
        return pages.checkout(order, nextAction, checkout.returnUrl(order), notice);
    }

    private static Reply toOrder(String id, String query) {
        return new Reply(303, "/orders/" + id + query);
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Reply reply;
            try {
                reply = route(exchange);
            } catch (IOException e) {
                System.err.println(e);
                reply = Reply.problem(503, "That did not work just now. It is safe to reload this page");
            }
            byte[] body = reply.status() == 303 ? new byte[0] : reply.text().getBytes(UTF_8);
            if (reply.status() == 303) {
                exchange.getResponseHeaders().set("Location", reply.text());
            }
            exchange.getResponseHeaders().set("Content-Type", "text/html; charset=utf-8");
            // A checkout's page holds its client secret.
            exchange.getResponseHeaders().set("Cache-Control", "no-store");
            exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private static Map<String, String> fields(String form) {
        Map<String, String> fields = new HashMap<>();
        for (String field : form.split("&", -1)) {
            String[] sides = field.split("=", 2);
            fields.put(sides[0], sides.length == 2 ? URLDecoder.decode(sides[1], UTF_8) : "");
        }
        return fields;
    }

    private static String setting(String name) {
        return Objects.requireNonNull(System.getenv(name), name + " is not set. Start the shop with example-shop/run");
    }
}
