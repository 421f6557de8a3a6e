package io.aggkit.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.runner.AggkitCommand;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** The exit status of a runner command, and all that it printed. */
record Outcome(int status, String printed) {
    static Outcome of(List<String> arguments) {
        var printed = new ByteArrayOutputStream();
        int status = AggkitCommand.execute(
                InputStream.nullInputStream(), printed, printed, arguments.toArray(String[]::new));
        return new Outcome(status, printed.toString(UTF_8));
    }

    /** Runs a YAML example, which has to succeed. */
    static Outcome ofExample(String name, String... properties) {
        List<String> arguments = new ArrayList<>(List.of("run", "--once", "examples/" + name + ".yaml"));
        for (String property : properties) {
            arguments.addAll(List.of("-p", property));
        }
        Outcome outcome = of(arguments);
        assertThat(outcome.status).as(outcome.printed).isZero();
        assertThat(outcome.printed).doesNotContain("warning:");
        return outcome;
    }
}
