package dev.semel.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialsTest {
    private static final String TOKEN = "0123456789abcdef";
    private static final String SIGN_ON =
            "sign-on: {client-id: a, client-secret: b, console-url: 'https://semel.example', ";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TOKEN                                                 | administrator
            {token: TOKEN}                                        | administrator
            {token: TOKEN, read-only: true}                       | read-only
            {token: TOKEN, role: On_Call}                         | on-call
            {token: TOKEN, role: support, merchants: shop}        | support for shop
            """)
    void operatorHasTheRoleThatIsWrittenOrTheOneThatWasReleased(String operator, String role) {
        assertThat(read("operators: {a: " + operator + "}\nmerchants: {shop: {}}")
                        .operatorWith(TOKEN))
                .map(found -> found.grant().toString())
                .contains(role);
    }

    @Test
    void plainKeyMayDoEverythingAndIsNamedByItsPlace() {
        Credentials credentials =
                read("merchants: {shop: {api-keys: [{name: reports, key: TOKEN2, scopes: [Read]}, TOKEN]}}");

        assertThat(credentials.merchants().get("shop"))
                .map(key -> key.fullName() + " " + new TreeSet<>(key.scopes()))
                .containsExactly("shop/reports [read]", "shop/key-2 [read, pay, refund]");
    }

    /** A slip must never widen what someone may do. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            operators: {a: {token: TOKEN, role: }}                          | operators.a.role is missing
            operators: {a: {TOKEN, role: viewer}}                           | operators.a.(a word without a value) is not a setting
            operators: {TOKEN}                                              | operators.(a word without a value) is missing
            operators: {a: {token: TOKEN, role: boss}}                      | must be one of viewer, support, finance, on-call, administrator, read-only
            operators: {a: {token: TOKEN, roles: viewer}}                   | operators.a.roles is not a setting
            operators: {a: {token: TOKEN, role: finance, read-only: true}}  | cannot stand beside role
            operators: {a: {token: TOKEN, merchants: }}                     | merchants needs at least one value
            operators: {a: {token: TOKEN, merchants: []}}                   | merchants needs at least one value
            operators: {a: {token: TOKEN, merchants: [shpo]}}               | merchants must each be one of
            merchants: {m: {api-keys: {key: TOKEN, scopes: }}}              | scopes needs at least one value
            merchants: {m: {api-keys: {key: TOKEN, scopes: [write]}}}       | must be one of read, pay, refund
            merchants: {m: {api-keys: [{name: a, key: TOKEN}, {name: a, key: TOKEN2}]}} | must each have a name of their own
            SIGN_ON issuer: 'http://id.example', groups: {a: viewer}}       | issuer must be an https URL
            SIGN_ON issuer: 'https://id.example'}                           | must give at least one group a role
            approvals: {required: yes}                                      | must be true or false
            approvals: {expire-after: 8d}                                   | must be at most 7d
            """)
    void slipIsRefused(String file, String cause) {
        assertThatThrownBy(() -> read(file))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining(TOKEN);
    }

    private static Credentials read(String file) {
        return ConfigFile.parse(
                        "semel.yaml",
                        file.replace("TOKEN", TOKEN).replace("SIGN_ON ", SIGN_ON),
                        Map.of(),
                        Settings::read)
                .credentials();
    }
}
