package dev.semel.system;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.semel.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/dev/semel/testing/"))
            .importPackages("dev.semel");

    /** A statement that writes a table, or the {@code Columns} that writes it in sets. */
    private static final Pattern WRITE = Pattern.compile(
            "(?:INSERT INTO|(?<!DO |FOR )UPDATE|DELETE FROM|TRUNCATE|COPY)\\s+([a-z_]+)|Columns<[\\w.]*>\\(\\s*\"([a-z_]+)\"");

    @ParameterizedTest(name = "{0} may use: {1}")
    @CsvSource(delimiter = '|', textBlock = """
            core           | core
            common         | common
            config         | common core
            topics         | config common core
            sheets         | config common core
            database       | config common core
            web            | config common core
            providers      | topics sheets config common core
            ledger         | providers database topics sheets config common core
            reconciliation | ledger providers database sheets config common core
            importer       | ledger providers database sheets config common core
            repair         | reconciliation ledger providers database topics sheets config common core
            ingest         | providers web topics config common core
            dedup          | topics config common core
            consumer       | ledger providers database topics config common core
            forwarder      | ledger providers database topics config common core
            api            | forwarder reconciliation ledger providers web database config common core
            admin          | api forwarder repair importer reconciliation ledger providers web database topics sheets config common core
            console        | admin api forwarder repair importer reconciliation ledger providers web database topics config common core
            embedded       | embedded
            sandbox        | sandbox
            """)
    void dependenciesPointDown(String module, String allowed) {
        String others = "dev\\.semel\\.(?!(%s|%s)\\.).*".formatted(module, allowed.replace(' ', '|'));

        noClasses()
                .that()
                .resideInAPackage("dev.semel." + module + "..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(others)
                .check(CODE);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.semel.(**)").should().beFreeOfCycles().check(CODE);
    }

    @Test
    void onePackageWritesEachTable() throws IOException {
        Map<String, Set<String>> writers = new TreeMap<>();
        for (Path file : sourceFiles()) {
            String javaPackage = file.getParent().toString().replaceFirst(".*/src/main/java/", "");
            WRITE.matcher(Files.readString(file))
                    .results()
                    .map(write -> write.group(1) != null ? write.group(1) : write.group(2))
                    .forEach(table -> writers.computeIfAbsent(table, none -> new TreeSet<>())
                            .add(javaPackage));
        }

        assertThat(writers).containsKeys("payments", "journal", "events", "cases", "jobs", "deliveries");
        assertThat(writers)
                .allSatisfy((table, packages) ->
                        assertThat(packages).as("packages that write %s", table).hasSize(1));
    }

    @Test
    void noTwoClassesShareAName() throws IOException {
        assertThat(sourceFiles().stream()
                        .map(file -> file.getFileName().toString())
                        .filter(name -> !name.equals("package-info.java")))
                .hasSizeGreaterThan(100)
                .doesNotHaveDuplicates();
    }

    @Test
    void coreHasNoFrameworkAndNoInputOrOutput() {
        classes()
                .that()
                .resideInAPackage("dev.semel.core..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.semel.core..",
                        "java.lang..",
                        "java.util..",
                        "java.time..",
                        "java.math",
                        "java.nio",
                        "java.nio.charset",
                        "java.security",
                        "org.jspecify..")
                .check(CODE);
    }

    @Test
    void providersKnowNothingOfEachOther() {
        slices().matching("dev.semel.providers.(*)..")
                .that(describe(
                        "are providers",
                        slice -> !slice.getNamePart(1)
                                .matches("adapter|api|diagnosis|imports|redaction|report|signature|source|support")))
                .should()
                .notDependOnEachOther()
                .check(CODE);
    }

    private static List<Path> sourceFiles() throws IOException {
        List<Path> files = new ArrayList<>();
        String modules = Files.readString(Machine.ROOT.resolve("pom.xml"));
        for (MatchResult module : Pattern.compile("<module>(.*)</module>")
                .matcher(modules)
                .results()
                .toList()) {
            Path source = Machine.ROOT.resolve(module.group(1)).resolve("src/main/java");
            if (Files.isDirectory(source) && !module.group(1).endsWith("test-support")) {
                try (Stream<Path> walk = Files.walk(source)) {
                    walk.filter(Files::isRegularFile).forEach(files::add);
                }
            }
        }
        return files;
    }
}
