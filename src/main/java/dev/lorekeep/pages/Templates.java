package dev.lorekeep.pages;

import dev.lorekeep.system.Resources;
import io.quarkus.qute.Engine;
import io.quarkus.qute.HtmlEscaper;
import io.quarkus.qute.TemplateLocator.TemplateLocation;
import io.quarkus.qute.Variant;
import java.io.Reader;
import java.io.StringReader;
import java.util.List;
import java.util.Optional;

/** Qute, with each template parsed when it is first needed. */
final class Templates {
    private static final Engine ENGINE = Engine.builder()
            .addDefaults()
            .addValueResolver(View.RESOLVER)
            .addResultMapper(new HtmlEscaper(List.of(Variant.TEXT_HTML)))
            .addLocator(name -> Optional.of(new Location(name)))
            .strictRendering(true)
            .build();

    private record Location(String name) implements TemplateLocation {
        @Override
        public Reader read() {
            return new StringReader(Resources.text(Templates.class, "templates/" + name + ".html"));
        }

        @Override
        public Optional<Variant> getVariant() {
            return Optional.of(Variant.forContentType(Variant.TEXT_HTML));
        }
    }

    private Templates() {}

    static String render(String name, View view) {
        return ENGINE.getTemplate(name).render(view);
    }
}
