package dev.lorekeep.clients;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code install} was asked to do.
 *
 * @param clients none for all that are found
 * @param root the project's folder, or null for the user's own files
 */
public record Request(
        List<Client> clients, @Nullable Path root, boolean hooks, boolean rules, boolean captures, boolean dryRun) {}
