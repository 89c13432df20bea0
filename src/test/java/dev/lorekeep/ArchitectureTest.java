package dev.lorekeep;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter().importPath("target/classes");

    @Test
    void dependenciesPointDownwards() {
        String core = "note system crypto store embedding search sync";
        Map<String, String> allowed = Map.ofEntries(
                Map.entry("system", "note"),
                Map.entry("crypto", "note system"),
                Map.entry("store", "note system crypto"),
                Map.entry("embedding", "note system"),
                Map.entry("search", "note system crypto store embedding"),
                Map.entry("sync", "note system crypto store"),
                Map.entry("memory", core),
                Map.entry("upkeep", core + " memory"),
                Map.entry("transfer", core + " memory upkeep"),
                Map.entry("conversation", core + " memory upkeep"),
                Map.entry("tidy", core + " memory upkeep"),
                Map.entry("postgres", "note system embedding search sync"),
                Map.entry("slim", core + " memory"),
                Map.entry("hooks", core + " memory upkeep conversation slim"),
                Map.entry("clients", "note system hooks"),
                Map.entry("pages", core + " memory upkeep tidy"),
                Map.entry("http", "note system search sync memory upkeep postgres mcp pages"),
                Map.entry("mcp", "note system memory tidy slim hooks"),
                Map.entry(
                        "cli",
                        "note system crypto store search sync memory upkeep transfer conversation tidy slim hooks clients"));
        LayeredArchitecture layers = layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("note")
                .definedBy("dev.lorekeep.note");
        for (String name : allowed.keySet()) {
            layers = layers.layer(name).definedBy("dev.lorekeep." + name);
        }
        for (Map.Entry<String, String> layer : allowed.entrySet()) {
            layers = layers.whereLayer(layer.getKey())
                    .mayOnlyAccessLayers(layer.getValue().split(" ", -1));
        }
        layers.whereLayer("note").mayNotAccessAnyLayer().check(PRODUCT);
    }

    @Test
    void eachEngineStaysInItsPackage() {
        Map.of(
                        "org.eclipse.jgit..",
                        "store sync",
                        "org.apache.lucene..",
                        "search",
                        "ai.onnxruntime..",
                        "embedding",
                        "io.quarkiverse.mcp..",
                        "mcp http",
                        "com.google.crypto..",
                        "crypto search",
                        "java.sql..",
                        "postgres")
                .forEach((library, owner) -> noClasses()
                        .that()
                        .resideOutsideOfPackages(
                                owner.replaceAll("\\w+", "dev.lorekeep.$0").split(" ", -1))
                        .should()
                        .dependOnClassesThat()
                        .resideInAPackage(library)
                        .check(PRODUCT));
    }
}
