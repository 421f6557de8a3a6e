package io.aggkit.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import io.aggkit.runner.AggkitCommand;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class LiveTotalsTest {
    @TempDir
    Path folder;

    @Test
    void totalsSurviveAKill() throws Exception {
        Path in = Files.createDirectory(folder.resolve("in"));
        Path out = folder.resolve("out");
        Path first = Files.writeString(in.resolve("1.csv"), "shop,amount\nnorth,0.1\nsouth,5\n");
        Path second = Files.writeString(in.resolve("2.csv"), "shop,amount\nnorth,0.2\n");
        String[] properties = {
            "in=" + in, "out=" + out, "idle=1h", "camel.component.aggkit.dataDirectory=" + folder.resolve("store")
        };
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                AggkitCommand.class.getName(),
                "run",
                "examples/live-totals.yaml"));
        for (String property : properties) {
            command.addAll(List.of("-p", property));
        }
        Path log = folder.resolve("runner.log");
        Process runner = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            await().atMost(Duration.ofSeconds(90))
                    .until(() -> !runner.isAlive() || (Files.notExists(first) && Files.notExists(second)));
            assertThat(runner.isAlive()).as(Files.readString(log)).isTrue();
        } finally {
            runner.destroyForcibly().waitFor();
        }
        assertThat(out).doesNotExist();
        assertThat(folder.resolve("store/aggkit.db")).exists();

        // As if the kill had come between the commit of the second file and its move.
        Files.move(in.resolve(".camel/2.csv"), second);
        Files.writeString(in.resolve("3.csv"), "shop,amount\nsouth,7\n");
        Outcome.ofExample("live-totals", properties);

        assertThat(out.toFile().listFiles())
                .extracting(file -> contentOf(file).strip())
                .containsExactlyInAnyOrder(
                        "{\"shop\":\"north\",\"orders\":2,\"total\":0.3}",
                        "{\"shop\":\"south\",\"orders\":2,\"total\":12}");
    }
}
