package dev.semel.providers;

import static dev.semel.providers.AdyenBodies.authorisation;
import static dev.semel.providers.AdyenBodies.item;
import static dev.semel.providers.AdyenBodies.modification;
import static dev.semel.providers.AdyenBodies.nested;
import static dev.semel.providers.AdyenBodies.notification;
import static dev.semel.providers.Endpoint.ADYEN_KEY;
import static dev.semel.providers.Endpoint.refusedAs;
import static dev.semel.providers.StripeBodies.event;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdyenAdmissionTest {
    private static final String SETTINGS = "provider: adyen, mode: test, capture: manual, ";

    private final Endpoint adyen = Endpoint.adyen("manual");
    private final ObjectNode batch = notification(authorisation(5000), modification("CAPTURE", "CAP", 5000));

    @Test
    void eachItemOfABatchIsAnEventOfItsOwn() {
        List<Event> events = adyen.events(adyen.sign(batch));

        assertThat(events).extracting(Event::id).containsExactly("PAY::AUTHORISATION:true", "CAP:PAY:CAPTURE:true");
        assertThat(events).extracting(Event::subject).containsOnly("PAY");
        for (Event event : events) {
            assertThat(adyen.events(new Request(Map.of(), event.payload())))
                    .extracting(Event::id)
                    .containsExactly(event.id());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'', pspReference",
        "'', originalReference",
        "'', merchantAccountCode",
        "'', merchantReference",
        "'', eventCode",
        "'', success",
        "/amount, value",
        "/amount, currency"
    })
    void oneChangedItemRefusesTheWholeBatch(String parent, String field) {
        for (int index = 0; index < 2; index++) {
            assertThat(admitChanged(index, item -> item.withObject(parent).put(field, "1")))
                    .satisfies(refusedAs(Refusal.NO_SECRET_MATCHES));
        }
    }

    @Test
    void missingAndMalformedSignaturesAreToldApart() {
        assertThat(admitChanged(1, item -> item.remove("additionalData")))
                .satisfies(refusedAs(Refusal.MISSING_SIGNATURE));
        assertThat(admitChanged(1, item -> item.putObject("additionalData").put("hmacSignature", "?")))
                .satisfies(refusedAs(Refusal.MALFORMED_SIGNATURE));
    }

    @Test
    void anyKeyMayHaveSigned() {
        Endpoint rotating = Endpoint.of(SETTINGS + "secrets: [ABCDEF, " + ADYEN_KEY + "]");

        assertThat(rotating.authentic(adyen.sign(batch)).secret()).isEqualTo(2);
        assertThat(adyen.admit(rotating.sign(batch))).satisfies(refusedAs(Refusal.NO_SECRET_MATCHES));
    }

    @Test
    void basicAuthenticationIsNeededAsWellAsTheSignature() {
        Endpoint guarded =
                Endpoint.of(SETTINGS + "basic-auth: {user: adyen, password: open-sesame}, secrets: " + ADYEN_KEY);
        byte[] signed = adyen.sign(batch).body();

        assertThat(guarded.events(new Request(basic("adyen:open-sesame"), signed)))
                .hasSize(2);
        assertThat(guarded.events(guarded.sign(batch))).hasSize(2);
        assertThat(guarded.admit(new Request(basic("adyen:open-sesame"), Json.bytes(batch))))
                .satisfies(refusedAs(Refusal.MISSING_SIGNATURE));
        for (Map<String, String> headers :
                List.of(Map.<String, String>of(), basic("adyen:open"), basic("other:open-sesame"))) {
            assertThat(guarded.admit(new Request(headers, signed))).satisfies(refusedAs(Refusal.BAD_CREDENTIALS));
        }
    }

    @Test
    void onlyTheMerchantReferenceMayHoldAColon() {
        ObjectNode honest = notification(authorisation(5000).put("merchantReference", "eu:A-17"));
        assertThat(adyen.book(honest).orderId()).isEqualTo("eu:A-17");

        // The same signed text, split at another colon.
        ObjectNode shifted = notification(authorisation(5000).put("merchantAccountCode", "ShopECOM:eu"));
        assertThat(adyen.admit(adyen.sign(shifted))).satisfies(refusedAs(Refusal.AMBIGUOUS_SIGNED_TEXT));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "eventCode=CAPTURE",
                "[]",
                "{}",
                "{\"notificationItems\":[]}",
                "{\"notificationItems\":[1]}",
                "{\"notificationItems\":[{",
                "{\"x\":[["
            })
    void bodyWithoutItemsCannotBeAuthentic(String body) {
        assertThat(adyen.admit(new Request(Map.of(), body.getBytes(UTF_8))))
                .satisfies(refusedAs(Refusal.MALFORMED_BODY));
    }

    @Test
    void signedFieldGivenTwiceIsRefused() {
        String body = new String(adyen.sign(batch).body(), UTF_8).replace("\"value\":", "\"value\":1,\"value\":");

        assertThat(adyen.admit(new Request(Map.of(), body.getBytes(UTF_8))))
                .satisfies(refusedAs(Refusal.MALFORMED_BODY));
    }

    @Test
    void authenticItemWithoutAnIdIsKeptBesideItsBatch() {
        List<Event> events =
                adyen.events(adyen.sign(notification(authorisation(1).put("pspReference", ""), authorisation(5000))));

        assertThat(events.get(0).unreadable()).startsWith("pspReference is empty");
        assertThat(events.get(1).id()).isEqualTo("PAY::AUTHORISATION:true");
    }

    @Test
    void authenticItemNestedTooDeepIsKept() {
        assertThat(adyen.identify(notification(nested(authorisation(5000), 200)))
                        .unreadable())
                .contains("nested deeper than 100");
    }

    @Test
    void retryIsTheSameEventAndAnotherAmountConflicts() {
        Event first = adyen.identify(notification(authorisation(5000)));
        Event retry = adyen.identify(notification(
                authorisation(5000).put("eventDate", "2026-03-02T00:00:00Z").put("reason", "again")));
        Event changed = adyen.identify(notification(authorisation(5001)));

        assertThat(List.of(retry.id(), changed.id())).containsOnly(first.id());
        assertThat(retry.fingerprint()).isEqualTo(first.fingerprint());
        assertThat(changed.fingerprint().conflictsWith(first.fingerprint())).isTrue();
    }

    @Test
    void refusalAndSuccessUnderOneReferenceAreTwoEvents() {
        assertThat(adyen.identify(notification(authorisation(5000).put("success", "false")))
                        .id())
                .isEqualTo("PAY::AUTHORISATION:false");
    }

    @Test
    void recaptureUnderTheSameReferenceConflicts() {
        Event first = adyen.identify(notification(modification("CAPTURE", "CAP", 5000)));
        Event again = adyen.identify(
                notification(modification("CAPTURE", "CAP", 5000).put("reason", "Transaction Recaptured")));

        Event byItself = adyen.identify(
                notification(modification("CAPTURE", "CAP", 5000).put("reason", "Transaction Auto-recaptured")));

        assertThat(again.fingerprint().conflictsWith(first.fingerprint())).isTrue();
        assertThat(byItself.fingerprint().conflictsWith(first.fingerprint())).isTrue();
    }

    private Admission admitChanged(int index, Consumer<ObjectNode> change) {
        JsonNode signed = Json.read(adyen.sign(batch).body(), JsonNode.class);
        change.accept(signed.withObject("/notificationItems/" + index + "/NotificationRequestItem"));
        return adyen.admit(new Request(Map.of(), Json.bytes(signed)));
    }

    private static Map<String, String> basic(String credentials) {
        return Map.of("authorization", "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
    }

    @Test
    void itemNestedTooDeepDoesNotSpoilItsBatch() {
        List<Event> events = adyen.events(
                adyen.sign(notification(authorisation(5000), nested(modification("CAPTURE", "C", 5000), 200))));

        assertThat(events.get(1).unreadable()).contains("nested deeper");
        assertThat(events.get(0).unreadable()).isNull();
    }
}
