package io.aggkit.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** A main class running in a process of its own, on this JVM's class path. Closing kills it. */
public final class ChildJvm implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration PAUSE = Duration.ofMillis(10);

    private final Path output;
    private final Process process;

    private ChildJvm(List<String> command) throws IOException {
        output = Files.createTempFile("aggkit-child", ".log");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(output.toFile()))
                .start();
    }

    public static ChildJvm start(Class<?> main, String... arguments) {
        return start(List.of(), main, arguments);
    }

    public static ChildJvm start(List<String> jvmOptions, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Xmx512m",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(jvmOptions);
        command.add(main.getName());
        command.addAll(List.of(arguments));
        try {
            return new ChildJvm(command);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For the child's main method: ends the child when the test's JVM has gone. */
    public static void endWithParent() {
        Thread watcher = new Thread(() -> {
            try (InputStream fromParent = System.in) {
                fromParent.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                Runtime.getRuntime().halt(1);
            }
        });
        watcher.setDaemon(true);
        watcher.start();
    }

    /** The whole lines of standard output and error so far. A kill may cut the last one short: that is left out. */
    public List<String> lines() {
        try {
            String text = new String(Files.readAllBytes(output), StandardCharsets.UTF_8);
            return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for a line, and fails with the child's output if the child ends first. */
    public void awaitLine(Predicate<String> wanted) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            boolean mayCome = process.isAlive() && deadline - System.nanoTime() > 0;
            if (lines().stream().anyMatch(wanted)) {
                return;
            }
            if (!mayCome) {
                throw new IllegalStateException(
                        "The line did not come. The child wrote:\n" + String.join("\n", lines()));
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    /** Waits for the child to end by itself, and gives its exit code. */
    public int awaitExit() {
        return process.onExit()
                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join()
                .exitValue();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Sends SIGSTOP: the process stands still, and its connections stay open. */
    public void pause() {
        signal("-STOP");
    }

    public void resume() {
        signal("-CONT");
    }

    private void signal(String name) {
        try {
            new ProcessBuilder("sh", "-c", "kill " + name + " " + process.pid())
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends SIGKILL, and returns when the process is gone. */
    public void kill() {
        process.destroyForcibly();
        awaitExit();
    }

    @Override
    public void close() {
        kill();
        try {
            Files.deleteIfExists(output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
