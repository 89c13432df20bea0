package dev.lorekeep.http;

import dev.lorekeep.note.Text;
import dev.lorekeep.pages.Pages;
import dev.lorekeep.system.Detached;
import dev.lorekeep.system.Places;
import dev.lorekeep.system.PrivateFiles;
import dev.lorekeep.system.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/** The user's web browser. */
record Browser(Settings settings) {
    private static final Logger LOG = Logger.getLogger(Browser.class);

    /**
     * Returns whether one was started. Every user can see a program's arguments, so it is given a file that only its
     * owner can read, and that leads on to the address.
     */
    boolean open(String address) {
        List<String> command = new ArrayList<>(command());
        if (command.isEmpty()) {
            return false;
        }
        try {
            settings.createHome();
            Path page = settings.home().resolve("open.html");
            PrivateFiles.replace(page, Text.utf8(Pages.leadingTo(address)));
            command.add(page.toUri().toString());
            Detached.start(command, "");
            return true;
        } catch (IOException e) {
            LOG.debugf("No browser was started: %s", e);
            return false;
        }
    }

    /** Empty where there is no display. */
    private List<String> command() {
        Optional<String> chosen = settings.variable("BROWSER");
        if (chosen.isPresent()) {
            return List.of(chosen.get());
        }
        if (Places.MAC) {
            return settings.variable("SSH_CONNECTION").isPresent() ? List.of() : List.of("open");
        }
        if (Places.WINDOWS) {
            return List.of("rundll32", "url.dll,FileProtocolHandler");
        }
        boolean hasDisplay = settings.variable("DISPLAY")
                .or(() -> settings.variable("WAYLAND_DISPLAY"))
                .isPresent();
        // In a session of its own, or Ctrl+C would close a browser that this had started.
        return hasDisplay ? List.of("setsid", "xdg-open") : List.of();
    }
}
