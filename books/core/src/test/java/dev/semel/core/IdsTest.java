package dev.semel.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class IdsTest {
    /** Stored IDs depend on this value, so a change here needs a migration. */
    @Test
    void paymentIdNeverChanges() {
        assertThat(Ids.payment("shop", "pi_1")).isEqualTo("pay_7d928d07b82262c271ed85237ba58d6c");
    }

    @Test
    void partsCannotRunIntoEachOther() {
        assertThat(Ids.payment("ab", "c")).isNotEqualTo(Ids.payment("a", "bc"));
    }
}
