package io.aggkit.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point of the runner. */
@Command(name = "aggkit", description = "Groups, pivots and merges rows, in a file or in Apache Camel routes.")
public final class AggkitCommand {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-v", "--verbose"},
            scope = ScopeType.INHERIT,
            description = "Show stack traces and Camel's own log.")
    boolean verbose;

    private AggkitCommand() {}

    public static void main(String[] args) {
        // System.out would swallow a write error such as a full disk.
        System.exit(execute(System.in, new FileOutputStream(FileDescriptor.out), System.err, args));
    }

    /** Runs one command line and returns its exit status: 0, 1 for a failure, or 2 for wrong arguments. */
    public static int execute(InputStream in, OutputStream out, OutputStream err, String... args) {
        var options = new AggkitCommand();
        var errors = new PrintWriter(err, true, UTF_8);
        var console = new Console(errors);
        return new CommandLine(options)
                .addSubcommand(new QueryCommand(in, out, console))
                .addSubcommand(new DescribeCommand(in, out))
                .addSubcommand(new RunCommand(console))
                .addSubcommand(new StateCommand(out, console))
                .addSubcommand(new CompletionCommand())
                .setOut(new PrintWriter(out, true, UTF_8))
                .setErr(errors)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionStrategy(parsed -> {
                    console.open(options.verbose);
                    try {
                        return new CommandLine.RunLast().execute(parsed);
                    } catch (OutOfMemoryError e) {
                        console.fail(e);
                        return ExitCode.SOFTWARE;
                    }
                })
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    console.fail(failure);
                    return ExitCode.SOFTWARE;
                })
                .execute(args);
    }
}
