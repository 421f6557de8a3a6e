package io.aggkit.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;

/** What one command line gave. */
record Outcome(int status, String out, String err) {
    static Outcome of(String... args) {
        return withInput("", args);
    }

    static Outcome withInput(String input, String... args) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        int status = AggkitCommand.execute(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, args);
        return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    Outcome succeeded() {
        assertThat(status).as(err).isZero();
        return this;
    }

    Outcome failedWith(String... words) {
        assertThat(status).as(err).isEqualTo(1);
        assertThat(out).isEmpty();
        assertThat(err).contains(words).doesNotContainPattern("at [\\w.$]+\\(\\w+\\.java");
        return this;
    }
}
