package dev.semel.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.testing.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A fresh self-signed certificate for 127.0.0.1: as a key store, and as two PEM files. */
public record TestCertificate(Path store, Path certificate, Path key, SSLContext trusting) {
    public static final String STORE_PASSWORD = "store-password";

    public static TestCertificate make(Path folder, String name) {
        Path file = folder.resolve(name + ".p12");
        assertThat(Child.run(
                        Child.javaTool("keytool"),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-alias",
                        name,
                        "-dname",
                        "CN=" + name,
                        "-ext",
                        "SAN=ip:127.0.0.1",
                        "-validity",
                        30,
                        "-keystore",
                        file,
                        "-storepass",
                        STORE_PASSWORD))
                .isZero();
        return Machine.io(() -> {
            KeyStore store = KeyStore.getInstance(file.toFile(), STORE_PASSWORD.toCharArray());
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return new TestCertificate(
                    file,
                    Files.writeString(
                            folder.resolve(name + ".crt"),
                            pem("CERTIFICATE", store.getCertificate(name).getEncoded())),
                    Files.writeString(
                            folder.resolve(name + ".key"),
                            pem(
                                    "PRIVATE KEY",
                                    store.getKey(name, STORE_PASSWORD.toCharArray())
                                            .getEncoded())),
                    context);
        });
    }

    private static String pem(String label, byte[] der) {
        return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der));
    }
}
