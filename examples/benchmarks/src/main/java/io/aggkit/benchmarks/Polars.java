package io.aggkit.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Polars in a child process, on as many threads as aggkit has. It times itself. */
final class Polars implements AutoCloseable {
    private static final List<String> ENGINES = List.of("streaming", "in-memory");
    /** An engine that has been this many times slower than the other gets no more laps. */
    private static final double HOPELESS = 1.6;

    private final Process process;
    private final BufferedReader replies;
    private final Writer commands;
    private final String name;
    private final Map<String, Double> bestSeconds = new HashMap<>();

    private Polars(String python) throws IOException {
        try (InputStream script = requireNonNull(Polars.class.getResourceAsStream("polars_peer.py"))) {
            var builder = new ProcessBuilder(python, "-c", new String(script.readAllBytes(), UTF_8))
                    .redirectError(ProcessBuilder.Redirect.INHERIT);
            builder.environment()
                    .put(
                            "POLARS_MAX_THREADS",
                            Integer.toString(Runtime.getRuntime().availableProcessors()));
            process = builder.start();
        }
        replies = process.inputReader(UTF_8);
        commands = process.outputWriter(UTF_8);
        name = "Polars " + reply();
    }

    /** Null if that Python is missing, or lacks Polars. */
    static @Nullable Polars start(String python) throws IOException, InterruptedException {
        Process probe = new ProcessBuilder("env", python, "-c", "import polars")
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        return probe.waitFor() == 0 ? new Polars(python) : null;
    }

    String name() {
        return name;
    }

    /** A lap of each engine that is still in the race, and the best time so far. */
    Timing time(Question question, GroupByTable table, File file) throws IOException {
        for (String engine : ENGINES) {
            Double best = bestSeconds.get(engine);
            if (best == null || best < HOPELESS * Collections.min(bestSeconds.values())) {
                String seconds = ask(question.name(), engine, file.toString(), Boolean.toString(table.gaps()));
                bestSeconds.merge(engine, Double.valueOf(seconds), Math::min);
            }
        }
        return new Timing(table.rows(), Collections.min(bestSeconds.values()));
    }

    /** Writes the faster engine's answer as Parquet, and is then ready for another question. */
    void saveAnswer(Path file) throws IOException {
        String faster = Collections.min(bestSeconds.entrySet(), Map.Entry.comparingByValue())
                .getKey();
        ask("save", faster, file.toString());
        bestSeconds.clear();
    }

    private String ask(String... words) throws IOException {
        commands.write(String.join("\t", words) + "\n");
        commands.flush();
        return reply();
    }

    private String reply() throws IOException {
        String line = replies.readLine();
        if (line == null) {
            throw new IOException("Polars ended early");
        }
        return line;
    }

    @Override
    public void close() {
        process.destroy();
    }
}
