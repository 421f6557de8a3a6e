package io.aggkit.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs a process to its end. */
final class ChildRun {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private ChildRun() {}

    static List<String> java(String option, Class<?> main, Object... arguments) {
        return java(System.getProperty("java.class.path"), option, main, arguments);
    }

    static List<String> java(String classPath, String option, Class<?> main, Object... arguments) {
        return Stream.concat(
                        Stream.of(JAVA, option, "-XX:+ExitOnOutOfMemoryError", "-cp", classPath, main.getName()),
                        Stream.of(arguments).map(Object::toString))
                .toList();
    }

    /** The lines of its standard output. */
    static List<String> output(List<String> command) throws IOException, InterruptedException {
        Process child = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String output = new String(child.getInputStream().readAllBytes(), UTF_8);
        if (child.waitFor() != 0) {
            throw new IllegalStateException("A child process ended with " + child.exitValue() + ": " + output);
        }
        return output.lines().toList();
    }
}
