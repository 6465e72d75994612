package dev.semel.system.cluster;

import dev.semel.testing.Machine;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Jars of classes that a test puts on Semel's class path. */
public final class Jars {
    private Jars() {}

    /** {@code classPath} is the manifest's, or empty. */
    public static Path write(Path jar, Map<Class<?>, byte[]> classes, String classPath) {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, classPath);
        return Machine.io(() -> {
            Files.createDirectories(jar.getParent());
            try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
                for (Map.Entry<Class<?>, byte[]> entry : classes.entrySet()) {
                    out.putNextEntry(new JarEntry(internalName(entry.getKey()) + ".class"));
                    out.write(entry.getValue());
                }
            }
            return jar;
        });
    }

    public static byte[] bytesOf(Class<?> type) {
        return Machine.io(() -> {
            try (InputStream in = type.getResourceAsStream("/" + internalName(type) + ".class")) {
                return in.readAllBytes();
            }
        });
    }

    static String internalName(Class<?> type) {
        return type.getName().replace('.', '/');
    }
}
