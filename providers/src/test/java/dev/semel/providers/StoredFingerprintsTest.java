package dev.semel.providers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.core.Fingerprint;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The IDs and fingerprints that the first release stored for each provider's examples. */
class StoredFingerprintsTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            adyen | PAYMENT | B1C86C6A4BF3571C::AUTHORISATION:true | 1:663a3fddcd276a26e70ff9d67684d6f8
            adyen | PAYMENT | D8E9A33329C6FAE9:B1C86C6A4BF3571C:CAPTURE:true | 1:663a3fddcd276a26e70ff9d67684d6f8
            adyen | REFUND | 3C6592C47A05B14C:B1C86C6A4BF3571C:REFUND:true | 1:aff8fa6524e76518ebad0522125ba4bb
            adyen | DISPUTE | 12CF365A515DF643:B1C86C6A4BF3571C:CHARGEBACK:true | 1:16b2b52681504a19cae5a7cb2b54e783
            paddle | PAYMENT | evt_593cd685d5c164 | 1:8235c7c349520625ba10ea44ede815dc
            paddle | REFUND | evt_3c6592c47a05b1 | 1:cdef099bed646b85b3e3cb7848388d0b
            paddle | DISPUTE | evt_b336cef1552dd1 | 1:2de277e34ae3e3e6a7d97b51be290476
            gocardless | PAYMENT | EV593cd685d5c164 | 1:ed3bb0f1baace851ca040f446f73a78a
            gocardless | REFUND | EV3c6592c47a05b1 | 1:5b7e1386f595df1c798e8d736e17837d
            gocardless | DISPUTE | EVb336cef1552dd1 | 1:d7d3836fd00cf27cfc0b5ca45f4ab49f
            square | PAYMENT | 593cd685d5c164 | 1:5125f8b58a2843ea764586fd80b3715a
            square | REFUND | 3c6592c47a05b1 | 1:4865db8afc380e54eb38a510b1644cff
            square | DISPUTE | b336cef1552dd1 | 1:b9e6fd584cef846b415ccc9660bc0559
            razorpay | PAYMENT | payment.captured:pay_e600e7fdbebe55 | 1:c1018dd3377b097be10751d47c4920fc
            razorpay | REFUND | refund.processed:rfnd_3c6592c47a05b1 | 1:c9e13ba3ea111ff5b5e9bd8c1cc074f0
            razorpay | DISPUTE | payment.dispute.lost:disp_b336cef1552dd1 | 1:9b8eb92efb57b3cc16f7c116a2dcf82e
            paystack | PAYMENT | charge.success:98117832005057 | 1:6f9bed7aaea7692218d80f9792facd8f
            paystack | REFUND | refund.processed:e600e7fdbebe55:3c6592c47a05b1 | 1:ca7906cdc9c3e489468a4b8ba765db5e
            paystack | DISPUTE | charge.dispute.resolve:197047981528365 | 1:df215552193c6bfb7ce7f79cfee0b68e
            standard-webhooks | PAYMENT | evt_593cd685d5c164 | 1135961087:1be596738310a9fb573a4de65b18f2db
            standard-webhooks | REFUND | evt_3c6592c47a05b1 | 1135961087:dff3d29e946d486d14b6acf2cb0bb679
            standard-webhooks | DISPUTE | evt_b336cef1552dd1 | 1135961087:f416ab988495a738f1b1183adb4393df
            """)
    void aRepeatIsStillADuplicateAndAnotherMeaningStillAConflict(
            String provider, Example example, String id, String stored) {
        Endpoint endpoint = provider.equals("adyen") ? Endpoint.adyen("manual") : Fixtures.of(provider);
        Fingerprint same = Fingerprint.parse(stored);
        Fingerprint other = Fingerprint.of(same.version(), "another meaning");

        assertThat(endpoint.events(endpoint.sign(Fixtures.example(endpoint, example))))
                .filteredOn(event -> event.id().equals(id))
                .singleElement()
                .satisfies(event -> {
                    assertThat(same.conflictsWith(event.fingerprint())).isFalse();
                    assertThat(other.conflictsWith(event.fingerprint())).isTrue();
                });
    }
}
