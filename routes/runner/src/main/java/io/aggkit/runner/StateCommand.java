package io.aggkit.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.aggkit.live.FinishedGroup;
import io.aggkit.live.StoredGroups;
import io.aggkit.operator.Definition;
import io.aggkit.operator.Plan;
import io.aggkit.rows.Parallelism;
import io.aggkit.rows.Pipeline;
import io.aggkit.store.Database;
import io.aggkit.store.Journal;
import io.aggkit.value.Values;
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
        description = "List the names in a store, or show, drain or discard the groups of one.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  aggkit state aggkit-data",
            "  aggkit state aggkit-data totals",
            "  aggkit state aggkit-data totals --drain > totals.jsonl"
        })
final class StateCommand implements Callable<Integer> {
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
            List<String> names = Journal.names(database);
            if (name.isEmpty()) {
                list(names);
            } else {
                actOn(database, storedName(names));
            }
        }
        return ExitCode.OK;
    }

    private void list(List<String> names) throws IOException {
        var table = new Table();
        names.forEach(stored -> table.add(Map.of("name", stored)));
        print(table, "the store holds no names");
    }

    private String storedName(List<String> names) {
        String stored = name.contains(":") ? name : StoredGroups.JOURNAL_PREFIX + name;
        if (!names.contains(stored)) {
            throw new UsageException("the store has no name " + Values.quote(stored) + ". It holds " + names);
        }
        return stored;
    }

    private void actOn(Database database, String stored) throws IOException {
        if (discard) {
            try (var journal = new Journal(database, stored)) {
                journal.discard();
            }
            console.note("discarded " + stored);
            return;
        }
        if (!stored.startsWith(StoredGroups.JOURNAL_PREFIX)) {
            throw new UsageException(stored + " holds keys, not groups");
        }
        String live = stored.substring(StoredGroups.JOURNAL_PREFIX.length());
        if (drain) {
            StoredGroups.drain(database, live, Clock.systemUTC(), this::writeLines);
        } else {
            show(StoredGroups.peek(database, live, Clock.systemUTC()));
        }
    }

    private void show(StoredGroups groups) throws IOException {
        console.note("the stored definition is " + groups.definition());
        var table = new Table();
        groups.waiting().forEach(group -> table.add(fields("state", "waiting", group.group())));
        groups.open().forEach(group -> table.add(fields("state", "open", group.group())));
        print(table, "no groups");
    }

    private void writeLines(StoredGroups groups) {
        var json = new Pipeline(Plan.of(Definition.parse("list?outputFormat=jsonl")), null, Parallelism.of(1));
        List<StoredGroups.Numbered> all = new ArrayList<>(groups.waiting());
        all.addAll(groups.open());
        try {
            for (StoredGroups.Numbered group : all) {
                out.write(String.valueOf(json.bodyOf(fields("messageId", group.messageId(), group.group()))));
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
