package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.Aggkit;
import io.aggkit.internal.column.ColumnList;
import io.aggkit.internal.spill.MemoryBudget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The component's budget and folder, with real sizes. */
final class SpillRoutesTest {
    private static final int ROWS = 200_000;
    private static final Path OPEN_FILES = Path.of("/proc/self/fd");

    @RegisterExtension
    final Routes routes = new Routes();

    @TempDir
    Path folder;

    private Path temporary;
    private long usedBefore;

    @BeforeEach
    void limit() {
        temporary = folder.resolve("spill");
        usedBefore = MemoryBudget.used();
        AggkitComponent component = routes.context().getComponent("aggkit", AggkitComponent.class);
        component.setMaxMemory(2);
        component.setTempDirectory(temporary.toString());
    }

    private static long valueOf(long row) {
        return row * 7919 % ROWS;
    }

    private Path table(String lastLine) throws IOException {
        return Files.writeString(
                folder.resolve("rows.csv"),
                IntStream.range(0, ROWS)
                        .mapToObj(row -> "key" + row + "," + valueOf(row) + "\n")
                        .collect(Collectors.joining("", "k,v\n", lastLine)));
    }

    /** The files have no names, so only the process knows them. */
    private List<Path> openFiles() throws IOException {
        if (!Files.isDirectory(OPEN_FILES)) {
            return List.of();
        }
        try (Stream<Path> all = Files.list(OPEN_FILES)) {
            return all.filter(link -> {
                        try {
                            return Files.readSymbolicLink(link).startsWith(temporary);
                        } catch (IOException closedMeanwhile) {
                            return false;
                        }
                    })
                    .toList();
        }
    }

    private void assertNothingIsLeft() throws IOException {
        assertThat(temporary).isEmptyDirectory();
        assertThat(openFiles()).isEmpty();
        assertThat(MemoryBudget.used()).isLessThanOrEqualTo(usedBefore);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theFilesArePrivateHaveNoNamesAndGoWithTheStep() throws Exception {
        Files.createFile(Files.createDirectory(temporary).resolve("aggkit-spill-of-a-killed-process"));
        routes.start(route -> route.from("direct:in")
                .to("aggkit:list?orderBy=v&outputType=StreamList")
                .process(exchange -> {
                    Iterator<?> rows = exchange.getMessage().getMandatoryBody(Iterator.class);
                    assertThat(temporary).isEmptyDirectory();
                    assertThat(openFiles())
                            .isNotEmpty()
                            .allSatisfy(file -> assertThat(
                                            PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                                    .isEqualTo("rw-------"));
                    for (int row = 0; row < ROWS / 2; row++) {
                        assertThat(((Map<?, ?>) rows.next()).get("v")).isEqualTo(String.valueOf(row));
                    }
                }));
        assertThat(routes.send(table("")).getException()).isNull();
        assertNothingIsLeft();
    }

    @Test
    void aFailureLeavesNothing() throws Exception {
        routes.start(route -> route.from("direct:in").to("aggkit:group?by=k&select=sum(v)"));
        assertThat(routes.send(table("last,x\n")).getException()).hasMessageContaining("line " + (ROWS + 2));
        assertNothingIsLeft();
    }

    @Test
    void aResultOnDiskIsAListAndFeedsTheNextStep() throws Exception {
        routes.start(route -> route.from("direct:in")
                .to("aggkit:group?by=k&select=sum(v) as v")
                .process(exchange -> assertThat(
                                exchange.getMessage().getBody(List.class).get(ROWS - 1))
                        .isEqualTo(Map.of("k", "key" + (ROWS - 1), "v", valueOf(ROWS - 1))))
                .to("aggkit:group?select=median(v) as m, count(distinct k) as n, length(list(v)) as items"));
        assertThat(routes.ask(table(""))).isEqualTo("[{'m':99999.5,'n':200000,'items':200000}]");
    }

    @Test
    @SuppressWarnings("unchecked")
    void aChangeAtAnyDepthOfAResultOnDiskStays() throws Exception {
        routes.start(
                route -> route.from("direct:in").to("aggkit:group?by=k&select=rows(v) as members, list(v) as items"));
        List<Map<String, List<Object>>> rows =
                routes.send(table("")).getMessage().getBody(List.class);
        assertThat(((ColumnList) (List<?>) rows).isOnDisk()).isTrue();

        Map<String, List<Object>> stale = rows.get(0);
        rows.get(0).get("items").add("more");
        ((Map<String, Object>) rows.get(1).get("members").get(0)).put("v", "other");
        rows.get(2).remove("items");

        assertThat(rows.get(ROWS - 1).get("items")).hasSize(1);
        assertThat(rows.get(0).get("items")).containsExactly("0", "more");
        assertThat(rows.get(1).get("members")).containsExactly(Map.of("v", "other"));
        assertThat(rows.get(2)).containsOnlyKeys("k", "members");
        assertThatThrownBy(() -> stale.get("items").clear()).hasMessageContaining("got twice");
    }

    @Test
    void aStrategyUnderSplitSpillsToo() throws Exception {
        routes.start(route -> route.from("direct:in")
                .split(
                        route.body(),
                        Aggkit.parse("group?by=k&select=sum(v) as v&orderBy=v desc&limit=1")
                                .strategy())
                .streaming()
                .process(row -> {})
                .end());
        assertThat(routes.ask(IntStream.range(0, 50_000)
                        .mapToObj(row -> Map.of("k", "key" + row % 40_000, "v", row))
                        .iterator()))
                .isEqualTo("[{'k':'key9999','v':59998}]");
        assertNothingIsLeft();
    }

    @Test
    void aFolderThatTakesNothingIsAClearError() throws Exception {
        Files.createFile(temporary);
        routes.start(route -> route.from("direct:in").to("aggkit:list?orderBy=v"));
        assertThat(routes.send(table("")).getException())
                .hasMessageContaining("cannot write to " + temporary)
                .hasMessageContaining("tempDirectory");
    }
}
