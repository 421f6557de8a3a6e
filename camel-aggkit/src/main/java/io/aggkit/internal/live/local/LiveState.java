package io.aggkit.internal.live.local;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredBatches;
import io.aggkit.internal.codec.StoredKey;
import io.aggkit.internal.identity.FileVersion;
import io.aggkit.internal.identity.Identity;
import io.aggkit.internal.identity.RowIds;
import io.aggkit.internal.identity.SeenRows;
import io.aggkit.internal.input.SeenColumns;
import io.aggkit.internal.live.ClosedBy;
import io.aggkit.internal.live.ClosingRules;
import io.aggkit.internal.live.FinishedGroup;
import io.aggkit.internal.live.OpenGroup;
import io.aggkit.internal.live.OpenGroups;
import io.aggkit.internal.live.SteadyTime;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.LiveIntake;
import io.aggkit.internal.store.JournaledState;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.value.Values;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that a live aggregation remembers, and how it is stored. */
final class LiveState implements JournaledState.State {
    private static final long NEVER_STORED = Long.MIN_VALUE;

    final ClosingRules rules;
    final LiveIntake intake;
    final OpenGroups groups;
    final IdentityTable identities;
    final SeenRows seen;
    final SeenColumns columns;
    final Outbox outbox = new Outbox();
    private final String name;
    private final Clock clock;
    private final SteadyTime time = new SteadyTime();
    private final String definition;
    private final boolean checksResults;
    private @Nullable String storedDefinition;
    private boolean prefixIsStored;
    private long lastOfFormatOne = NEVER_STORED;

    LiveState(String name, ClosingRules rules, Clock clock, boolean durable) {
        this.checksResults = durable && rules.plan().hasFolds();
        Definition own = rules.plan().plan().definition();
        this.name = name;
        this.rules = rules;
        this.clock = clock;
        this.definition = own.stateText();
        this.intake = rules.plan().newIntake();
        this.groups = new OpenGroups(rules);
        if (durable) {
            groups.joinFormatOne();
        }
        this.identities = new IdentityTable(rules.plan().idRetention());
        this.seen = new SeenRows(identities);
        this.columns = rules.plan().newSeenColumns();
    }

    long now() {
        identities.now = time.at(clock.millis());
        return identities.now;
    }

    private long storedTime(long stored) {
        time.hasPassed(stored);
        identities.now = stored;
        return stored;
    }

    boolean mayKnowFormatOne() {
        return lastOfFormatOne != NEVER_STORED
                && identities.now - lastOfFormatOne < rules.plan().idRetention();
    }

    /** Whether the store has yet to learn this definition. */
    boolean isNew() {
        return !definition.equals(storedDefinition);
    }

    void finish(FinishedGroup group) {
        outbox.add(checksResults ? group.storable() : group);
    }

    @Override
    public void apply(Decoder in) {
        RecordKind kind = RecordKind.read(in);
        switch (kind) {
            case HEAD -> applyHead(in.readText(), in);
            case PREFIX -> outbox.prefix = in.readText();
            case ENTRIES -> identities.read(in);
            case IDENTITIES -> lastOfFormatOne = Math.max(lastOfFormatOne, identities.readFormatOne(in));
            case FORMAT_ONE_UNTIL -> lastOfFormatOne = in.readLong();
            case COLUMNS -> in.repeat(() -> columns.add(List.of(in.readText())));
            case FILE_ENDED -> {
                storedTime(in.readLong());
                seen.files().end(FileVersion.read(in));
            }
            case WAITING -> outbox.add(FinishedGroup.read(in));
            case DELIVERED -> outbox.deliveredUpTo(in.readLong());
            case POSITIONS -> {
                if (!isNew()) {
                    intake.read(in);
                }
            }
            case GROUP, ROWS, ADMITTED, CLOSED -> applyToGroups(kind, in);
        }
    }

    /** Takes in the rest of a head, whose definition has been read. */
    void applyHead(String stored, Decoder in) {
        storedDefinition = stored;
        outbox.prefix = in.readText();
        outbox.startAt(in.readLong());
    }

    private void applyToGroups(RecordKind kind, Decoder in) {
        if (isNew()) {
            throw new StoreException(
                    "The store holds groups of " + Values.quote(name) + " under another definition: " + storedDefinition
                            + ". Take them out with: aggkit state STORE " + name + " --drain (or --discard)."
                            + " Or start with that definition, flush it and stop",
                    null);
        }
        if (kind == RecordKind.GROUP) {
            StoredKey key = StoredKey.read(in);
            groups.restore(key, OpenGroup.read(rules, in));
            time.hasPassed(groups.get(key).touched());
        } else if (kind == RecordKind.CLOSED) {
            groups.close(StoredKey.read(in), ClosedBy.read(in), this::finish);
        } else {
            long at = storedTime(in.readLong());
            RowIds.Reader ids = new RowIds.Reader(in);
            in.repeat(() -> {
                if (kind == RecordKind.ADMITTED) {
                    seen.admit(ids.read());
                } else {
                    seen.rememberFromFormatOne(Identity.readFormatOne(in));
                    lastOfFormatOne = Math.max(lastOfFormatOne, at);
                }
            });
            while (in.hasMore()) {
                groups.add(
                        StoredBatches.read(in, rules.plan().plan().projection().conventions()),
                        at,
                        false,
                        this::finish);
            }
        }
        groups.endMessage();
    }

    @Override
    public void loaded() {
        // The first reading is what later ones are kept steady against.
        now();
        outbox.prefix = UUID.randomUUID().toString();
        prefixIsStored = false;
    }

    /** Notes a change in the journaled, after the prefix of the groups that it may have closed. */
    void record(JournaledState<?> journaled, byte[] change) {
        if (!prefixIsStored) {
            journaled.record(prefixRecord(outbox.prefix));
            prefixIsStored = true;
        }
        journaled.record(change);
    }

    private static byte[] prefixRecord(String prefix) {
        return record(RecordKind.PREFIX, out -> out.writeText(prefix));
    }

    static byte[] columnsRecord(Collection<String> names) {
        return record(RecordKind.COLUMNS, out -> out.writeAll(names, out::writeText));
    }

    @Override
    public void snapshot(Consumer<byte[]> records) {
        now();
        records.accept(record(RecordKind.HEAD, out -> {
            out.writeText(definition);
            out.writeText(outbox.prefix);
            out.writeLong(outbox.delivered());
        }));
        records.accept(record(RecordKind.POSITIONS, intake::write));
        records.accept(columnsRecord(columns.seen()));
        for (StoredKey key : groups.keys()) {
            records.accept(record(RecordKind.GROUP, out -> {
                key.write(out);
                groups.get(key).write(out);
            }));
        }
        identities.write(RecordKind.ENTRIES::begin, out -> records.accept(out.toBytes()));
        if (mayKnowFormatOne()) {
            records.accept(record(RecordKind.FORMAT_ONE_UNTIL, out -> out.writeLong(lastOfFormatOne)));
        }
        String prefix = outbox.prefix;
        for (Outbox.Waiting waiting : outbox.first(outbox.size())) {
            if (!waiting.prefix().equals(prefix)) {
                prefix = waiting.prefix();
                records.accept(prefixRecord(prefix));
            }
            records.accept(record(RecordKind.WAITING, waiting.group()::write));
        }
        records.accept(prefixRecord(outbox.prefix));
        storedDefinition = definition;
    }

    static byte[] record(RecordKind kind, Consumer<Encoder> content) {
        Encoder out = kind.begin();
        content.accept(out);
        return out.toBytes();
    }

    /** Closes a group, and gives the record of that. */
    byte[] close(StoredKey key, ClosedBy reason) {
        byte[] record = record(RecordKind.CLOSED, out -> {
            key.write(out);
            out.writeLong(reason.ordinal());
        });
        groups.close(key, reason, this::finish);
        return record;
    }
}
