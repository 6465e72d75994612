package dev.semel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FingerprintTest {
    @Test
    void survivesItsTextForm() {
        for (int version : List.of(1, 12)) {
            Fingerprint fingerprint = Fingerprint.of(version, "refund", "1500");
            assertThat(Fingerprint.parse(fingerprint.toString())).isEqualTo(fingerprint);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ab", ":ab", "1:a", "1:zz", "v:ab", "1:ab:cd", "99999999999:ab"})
    void refusesOtherText(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Fingerprint.parse(text));
    }

    @Test
    void conflictsOnlyWithinOneVersion() {
        assertThat(Fingerprint.of(1, "a").conflictsWith(Fingerprint.of(1, "b"))).isTrue();
        assertThat(Fingerprint.of(1, "a").conflictsWith(Fingerprint.of(1, "a"))).isFalse();
        assertThat(Fingerprint.of(1, "a").conflictsWith(Fingerprint.of(2, "b"))).isFalse();
    }

    @Test
    void conflictsWithThePreviousVersionWhereItListsItsFormerValues() {
        Fingerprint today = Fingerprint.parse(Fingerprint.of(2, "a")
                .formerly(List.of(Fingerprint.of(1, "a"), Fingerprint.of(1, "A")))
                .toString());

        assertThat(today.conflictsWith(Fingerprint.of(1, "a"))).isFalse();
        assertThat(Fingerprint.of(1, "A").conflictsWith(today)).isFalse();
        assertThat(today.conflictsWith(Fingerprint.of(1, "b"))).isTrue();
        assertThat(Fingerprint.of(1, "b").conflictsWith(today)).isTrue();
        assertThat(today.conflictsWith(Fingerprint.of(2, "a"))).isFalse();
        assertThat(today.conflictsWith(Fingerprint.of(2, "b"))).isTrue();
    }

    @Test
    void fingerprintNeedsADigest() {
        assertThatIllegalArgumentException().isThrownBy(() -> Fingerprint.parse("1:"));
    }
}
