package dev.lorekeep;

import dev.lorekeep.cli.ServerCommands;
import dev.lorekeep.http.PageLauncher;
import dev.lorekeep.http.WebServer;
import dev.lorekeep.mcp.StdioServer;
import dev.lorekeep.memory.Workspace;
import dev.lorekeep.system.Settings;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Joins the command line to the two servers, so that it needs to know neither. */
record Servers(Settings settings) implements ServerCommands.Server {
    @Override
    public void stdio(@Nullable String project, boolean confined) {
        StdioServer.run(settings, project, confined);
    }

    @Override
    public void http(boolean isTeam, @Nullable String host, @Nullable Integer port) throws IOException {
        if (isTeam) {
            Workspace.requireServable(settings);
        }
        WebServer.start(settings, isTeam, host, port);
    }

    @Override
    public void pages(@Nullable Integer port, boolean opensBrowser) throws IOException {
        new PageLauncher(settings, opensBrowser).launch(port);
    }
}
