package io.aggkit.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RejectionLog;
import io.aggkit.internal.identity.StoredRejectedRows;
import io.aggkit.internal.live.ClosedBy;
import io.aggkit.internal.live.FinishedGroup;
import io.aggkit.internal.live.local.LiveState;
import io.aggkit.internal.live.local.StoredGroups;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.StoredName;
import io.aggkit.internal.value.Values;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "state",
        description = "List the names in a store, or show, drain or discard the groups or rejected rows of one.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  aggkit state aggkit-data",
            "  aggkit state aggkit-data totals",
            "  aggkit state aggkit-data totals --drain > totals.jsonl"
        })
final class StateCommand implements Callable<Integer> {
    private static final String REJECTED = "rejected:";
    private static final int MOST_GROUPS_SHOWN = 10_000;
    private static final int MOST_REJECTED_SHOWN = 1000;

    @Parameters(index = "0", paramLabel = "STORE", description = "A data directory, or a jdbc:postgresql: URL.")
    String store = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "NAME", description = "The name whose groups are shown.")
    String name = "";

    @Option(names = "--drain", description = "Close the groups, print them as JSON lines, and then forget them.")
    boolean drain;

    @Option(names = "--discard", description = "Delete all that the name holds, identities too. It needs --yes.")
    boolean discard;

    @Option(names = "--yes", description = "Confirm --discard.")
    boolean confirmed;

    private final Writer out;
    private final Console console;

    StateCommand(OutputStream out, Console console) {
        this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        if ((drain && discard) || ((drain || discard) && name.isEmpty())) {
            console.note("give a NAME, and either --drain or --discard");
            return ExitCode.USAGE;
        }
        if (discard && !confirmed) {
            console.note("--discard deletes the name's groups and identities for good. Add --yes to do so");
            return ExitCode.USAGE;
        }
        try (Database database = Stores.existing(store)) {
            List<String> names = new ArrayList<>(StoredName.all(database));
            Map<String, Long> rejected = StoredRejectedRows.counts(database);
            rejected.keySet().forEach(owner -> names.add(REJECTED + owner));
            if (name.isEmpty()) {
                list(names, rejected);
            } else {
                actOn(database, storedName(names), rejected);
            }
        }
        return ExitCode.OK;
    }

    private void list(List<String> names, Map<String, Long> rejected) throws IOException {
        var table = new Table();
        names.forEach(stored -> table.add(Map.of("name", stored)));
        print(table, "the store holds no names");
        rejected.forEach(this::noteRejected);
    }

    private void noteRejected(String owner, long rows) {
        console.note(owner + " has " + rows + " rejected " + (rows == 1 ? "row" : "rows") + ": aggkit state STORE "
                + REJECTED + owner);
    }

    private String storedName(List<String> names) {
        String stored = name.contains(":") ? name : LiveState.PREFIX + name;
        if (!names.contains(stored)) {
            throw new UsageException("the store has no name " + Values.quote(stored) + ". It holds " + names);
        }
        return stored;
    }

    private void actOn(Database database, String stored, Map<String, Long> rejected) throws IOException {
        if (stored.startsWith(REJECTED)) {
            actOnRejected(rejectedOf(database, stored.substring(REJECTED.length())));
            return;
        }
        if (discard) {
            new StoredName(database, stored).discard();
            console.note("discarded " + stored);
            return;
        }
        if (!stored.startsWith(LiveState.PREFIX)) {
            throw new UsageException(stored + " holds keys, not groups");
        }
        String live = stored.substring(LiveState.PREFIX.length());
        if (drain) {
            new StoredGroups(database, live).drain(this::writeGroups);
        } else {
            show(
                    new StoredGroups(database, live).peek(MOST_GROUPS_SHOWN),
                    rejectedOf(database, live).first(MOST_REJECTED_SHOWN));
        }
        if (rejected.containsKey(live)) {
            noteRejected(live, rejected.getOrDefault(live, 0L));
        }
    }

    private static StoredRejectedRows rejectedOf(Database database, String owner) {
        return new StoredRejectedRows(database, owner, Clock.systemUTC(), new RejectionLog(owner));
    }

    private void actOnRejected(StoredRejectedRows rejected) throws IOException {
        if (discard) {
            rejected.discard();
            console.note("discarded " + name);
        } else if (drain) {
            for (var rows = rejected.first(MOST_REJECTED_SHOWN);
                    !rows.isEmpty();
                    rows = rejected.first(MOST_REJECTED_SHOWN)) {
                writeLines(rows.stream().map(StateCommand::fields).toList());
                rejected.forget(rows);
            }
        } else {
            var table = new Table();
            rejected.first(MOST_REJECTED_SHOWN).forEach(row -> table.add(fields(row)));
            print(table, "no rejected rows");
        }
    }

    private static Map<String, @Nullable Object> fields(RejectedRow row) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("reason", row.reason().toString());
        fields.put("row", bodyOf(row));
        fields.put("headers", row.content().headers());
        fields.put("problem", row.problem());
        return fields;
    }

    private static @Nullable Object bodyOf(RejectedRow row) {
        return row.content().body() instanceof byte[] bytes
                ? Values.textOrBytes(bytes)
                : row.content().body();
    }

    private void show(StoredGroups.View groups, List<RejectedRow> rejected) throws IOException {
        console.note("the stored definition is " + groups.definition());
        if (groups.eventTime() != null) {
            console.note("event time is " + groups.eventTime());
        }
        var table = new Table();
        groups.waiting().forEach(group -> table.add(fields("state", "waiting", group)));
        groups.open().forEach(group -> table.add(fields("state", "open", group)));
        for (RejectedRow row : rejected) {
            table.add(fields(
                    "state",
                    "rejected",
                    new FinishedGroup(
                            List.of(),
                            1,
                            ClosedBy.RULE,
                            bodyOf(row),
                            row.reason().toString(),
                            null)));
        }
        print(table, "no groups");
        if (groups.more() > 0) {
            console.note("there are " + groups.more() + " more groups. --drain gives all");
        }
        if (groups.hasInbox()) {
            console.note("replicas have taken rows that are in no group yet. --drain adds them");
        }
    }

    private void writeGroups(List<StoredGroups.Numbered> groups) {
        writeLines(groups.stream()
                .map(group -> fields("messageId", group.messageId(), group.group()))
                .toList());
    }

    private void writeLines(List<Map<String, @Nullable Object>> lines) {
        var json = new Pipeline(Plan.of(Definition.parse("list?outputFormat=jsonl")), null, Parallelism.of(1));
        try {
            for (Map<String, @Nullable Object> line : lines) {
                out.write(String.valueOf(json.bodyOf(line)));
            }
            out.flush();
        } catch (IOException e) {
            throw new UsageException("the groups could not be written, and are kept: " + e.getMessage());
        }
    }

    private static Map<String, @Nullable Object> fields(String firstName, String first, FinishedGroup group) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put(firstName, first);
        fields.put("key", group.key());
        fields.put("size", group.size());
        fields.put("row", group.row());
        if (group.fault() != null) {
            fields.put("fault", group.fault());
        }
        return fields;
    }

    private void print(Table table, String ifEmpty) throws IOException {
        if (!table.hasRows()) {
            console.note(ifEmpty);
        }
        Pipes.untilClosed(() -> {
            table.writeTo(out);
            out.flush();
        });
    }
}
