package io.aggkit.runner;

import java.io.PrintWriter;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Standard error: failures and the log, with stack traces only when verbose. */
final class Console {
    // Held here because java.util.logging forgets the level of a logger that nobody refers to.
    private static final List<Logger> LIBRARIES =
            List.of(Logger.getLogger("org.apache.camel"), Logger.getLogger("org.apache.kafka"));
    /** These repeat, at length, a failure that is reported anyway. */
    private static final List<Logger> ECHOES = List.of(
            Logger.getLogger("org.apache.camel.processor.errorhandler.DefaultErrorHandler"),
            Logger.getLogger("org.apache.camel.component.file.GenericFileOnCompletion"),
            Logger.getLogger("org.apache.camel.impl.engine.AbstractCamelContext"));

    private final PrintWriter err;
    private boolean verbose;
    private boolean failed;
    private String lastFailure = "";

    Console(PrintWriter err) {
        this.err = err;
    }

    /** Takes over the log of this JVM. */
    synchronized void open(boolean verbose) {
        this.verbose = verbose;
        LogManager.getLogManager().reset();
        if (!verbose) {
            LIBRARIES.forEach(logger -> logger.setLevel(Level.WARNING));
            ECHOES.forEach(logger -> logger.setLevel(Level.OFF));
        }
        Logger.getLogger("").addHandler(new LogHandler());
    }

    /** Reports a failure, but not twice in a row: one fault also fails each exchange around its own. */
    synchronized void fail(Throwable failure) {
        failed = true;
        String message = Failures.describe(failure);
        if (!message.equals(lastFailure)) {
            lastFailure = message;
            print("aggkit: " + message, failure);
        }
    }

    /** Tells something that is no failure. */
    synchronized void note(String text) {
        err.println(ControlCharacters.escapeWithinLines("aggkit: " + text));
    }

    synchronized boolean hasFailed() {
        return failed;
    }

    private synchronized void log(LogRecord entry) {
        String text = (entry.getLevel().intValue() > Level.INFO.intValue() ? "warning: " : "") + entry.getMessage();
        Throwable thrown = entry.getThrown();
        if (thrown == null) {
            err.println(ControlCharacters.escapeWithinLines(text));
            return;
        }
        String reason = Failures.describe(thrown);
        if (verbose || !reason.equals(lastFailure)) {
            print(text.contains(reason) ? text : text + ": " + reason, thrown);
        }
    }

    private void print(String text, Throwable cause) {
        err.println(ControlCharacters.escapeWithinLines(text));
        if (verbose) {
            cause.printStackTrace(err);
        }
    }

    private final class LogHandler extends Handler {
        @Override
        public void publish(LogRecord entry) {
            log(entry);
        }

        @Override
        public void flush() {
            err.flush();
        }

        @Override
        public void close() {
            flush();
        }
    }
}
