package dev.tandem;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<List<String>> LAYERS = List.of(
            List.of("app"),
            List.of("cli", "web"),
            List.of("job"),
            List.of("replicate", "copy", "compare"),
            List.of("pipeline"),
            List.of("scan", "schema"),
            List.of("state", "repository"),
            List.of("connector"),
            List.of("jdbc"),
            List.of("spi"),
            List.of("ddl", "info", "config"),
            List.of("model"));
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.tandem");

    private static String tree(String name) {
        return "dev.tandem." + name + "..";
    }

    @Test
    void everyPackageHasALayer() {
        assertThat(CLASSES.stream()
                        .map(type -> type.getPackageName().split("\\.")[2])
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(
                        LAYERS.stream().flatMap(List::stream).toList());
    }

    @Test
    void aPackageImportsOnlyFromLayersBelowItsOwn() {
        for (int layer = 1; layer < LAYERS.size(); layer++) {
            for (String name : LAYERS.get(layer)) {
                String[] forbidden = LAYERS.subList(0, layer + 1).stream()
                        .flatMap(List::stream)
                        .filter(other -> !other.equals(name))
                        .map(ArchitectureTest::tree)
                        .toArray(String[]::new);
                noClasses()
                        .that()
                        .resideInAPackage(tree(name))
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(forbidden)
                        .check(CLASSES);
            }
        }
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.tandem.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void connectorsAndDriversAreNeverNamedAbove() {
        noClasses()
                .that()
                .resideOutsideOfPackage(tree("connector"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(tree("connector"), "org.postgresql..")
                .check(CLASSES);
    }

    @Test
    void theModelKnowsNeitherSpringNorJdbc() {
        noClasses()
                .that()
                .resideInAPackage(tree("model"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.springframework..", "java.sql..", "javax.sql..")
                .check(CLASSES);
    }
}
