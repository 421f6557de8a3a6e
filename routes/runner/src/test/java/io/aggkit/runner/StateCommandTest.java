package io.aggkit.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.Aggkit;
import io.aggkit.camel.AggkitComponent;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.Statements;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class StateCommandTest {
    private static final String COMMON = "aggkit:group:totals?by=k&messageId=id&maxAge=1h&completionSize=2&select=";
    private static final String SUM = COMMON + "sum(id) as total";
    private static final String COUNT = COMMON + "count(*) as n&where=id > 0";

    @TempDir
    Path folder;

    @Test
    void showsTheGroupsOfARunningProcessButLeavesThemToIt() throws Exception {
        try (CamelContext context = start()) {
            send(context, SUM, "a", 1, 2, 4);
            assertThat(state().succeeded().out()).contains("live:totals");
            assertThat(state("totals").succeeded().out())
                    .containsPattern("waiting +\\[a] +2 +\\{k: a, total: 3}")
                    .containsPattern("open +\\[a] +1 +\\{k: a, total: 4}");
            state("totals", "--drain").failedWith("Another process");
            state("totals", "--discard", "--yes").failedWith("Another process");
        }
    }

    @Test
    void aDrainIsTheWayOutOfARefusedStartAndKeepsIdentities() throws Exception {
        fill(SUM, 1, 2, 4);
        assertThatThrownBy(() -> fill(COUNT, 5)).hasStackTraceContaining("aggkit state STORE totals --drain");
        assertThat(state("totals", "--drain").succeeded().out())
                .hasLineCount(2)
                .contains("\"size\":2,\"row\":{\"k\":\"a\",\"total\":3}", "\"total\":4");
        assertThat(state("totals", "--drain").succeeded().out()).isEmpty();
        fill(COUNT, 4, 5);
        assertThat(state("totals").succeeded().out())
                .containsPattern("open .*n: 1")
                .doesNotContain("waiting");
    }

    @Test
    void groupsThatCannotBeWrittenAreKept() throws Exception {
        fill(SUM, 1);
        OutputStream closed = new OutputStream() {
            @Override
            public void write(int ignored) throws IOException {
                throw new IOException("Broken pipe");
            }
        };
        String[] args = {"state", folder.toString(), "totals", "--drain"};
        assertThat(AggkitCommand.execute(InputStream.nullInputStream(), closed, OutputStream.nullOutputStream(), args))
                .isEqualTo(1);
        assertThat(state("totals").succeeded().out()).containsPattern("open .*total: 1");
    }

    @Test
    void aDamagedNameIsDiscardedOnlyWithConfirmation() throws Exception {
        fill(SUM, 1);
        try (Database database = Database.sqlite(folder)) {
            database.run(open -> Statements.update(open, "update aggkit_blocks set checksum = 0"));
        }
        assertThat(state("totals", "--discard").status()).isEqualTo(2);
        state("totals").failedWith("damaged", "--discard");
        state("live:totals", "--discard", "--yes").succeeded();
        fill(COUNT, 1);
        assertThat(state("totals").succeeded().out()).contains("n: 1");
    }

    @Test
    void aDefinitionWithALambdaIsNotGuessedAt() throws Exception {
        try (CamelContext context = start()) {
            String uri = Aggkit.group()
                    .by("k", row -> "x")
                    .select("count(*) as n")
                    .completionManual(true)
                    .live(context, "totals");
            send(context, uri, "a", 1);
        }
        state("totals", "--drain").failedWith("Java code", "--discard");
        state("totals", "--discard", "--yes").succeeded();
    }

    @Test
    void noStoreOrNameIsMade() throws Exception {
        state().failedWith("no store");
        assertThat(folder).isEmptyDirectory();
        fill(SUM, 1);
        state("other", "--drain").failedWith("no name", "live:totals");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://me:secret@localhost/db",
                "jdbc:postgresql://me:secret@localhost/db",
                "jdbc:postgresql://localhost/db&password=secret",
                "jdbc:postgresql://localhost:port/db?password=secret"
            })
    void aWrongUrlIsNotRepeated(String url) {
        assertThat(Outcome.of("state", "--verbose", url).err()).contains("HOST").doesNotContain("secret");
    }

    private Outcome state(String... more) {
        String[] args = new String[more.length + 2];
        args[0] = "state";
        args[1] = folder.toString();
        System.arraycopy(more, 0, args, 2, more.length);
        return Outcome.of(args);
    }

    private CamelContext start() {
        var context = new DefaultCamelContext();
        context.getComponent("aggkit", AggkitComponent.class).setDataDirectory(folder.toString());
        context.start();
        return context;
    }

    private void fill(String uri, int... ids) throws Exception {
        try (CamelContext context = start()) {
            send(context, uri, "a", ids);
        }
    }

    private static void send(CamelContext context, String uri, String key, int... ids) {
        for (int id : ids) {
            context.createProducerTemplate().sendBody(uri, Map.of("id", id, "k", key));
        }
    }

    @Test
    void rejectedRowsAreShownUntilTheyAreDrained() throws Exception {
        try (CamelContext context = start()) {
            send(context, SUM, "a", 1);
            send(context, SUM, "other", 1);
        }
        assertThat(state().succeeded().out()).contains("rejected:totals");
        assertThat(state("totals").succeeded().out()).containsPattern("rejected .*k: other.* conflict");
        assertThat(state("rejected:totals", "--drain").succeeded().out())
                .hasLineCount(1)
                .contains("\"reason\":\"conflict\"", "\"k\":\"other\"");
        assertThat(state().succeeded().out()).contains("live:totals").doesNotContain("rejected:");
    }
}
