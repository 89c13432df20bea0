package dev.lorekeep.cli;

import dev.lorekeep.note.ErrorCode;
import dev.lorekeep.system.Settings;
import dev.lorekeep.testing.Run;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The command line without a process of its own, whose start would take longer than most commands. */
public final class InProcess {
    static final class NoServer implements ServerCommands.Server {
        @Override
        public void stdio(String project, boolean confined) {
            throw ErrorCode.INVALID.because("the server was asked");
        }

        @Override
        public void http(boolean isTeam, String host, Integer port) {
            stdio(null, false);
        }

        @Override
        public void pages(Integer port, boolean opensBrowser) {
            stdio(null, false);
        }
    }

    private InProcess() {}

    public static Run run(Map<String, String> environment, Path folder, List<String> arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Terminal terminal = new Terminal(InputStream.nullInputStream(), new PrintWriter(out), new PrintWriter(err));
        int status = Cli.run(new Invocation(new Settings(environment), folder, terminal), arguments, new NoServer());
        return new Run(status, out.toString(), err.toString());
    }
}
