package io.aggkit.live;

import io.aggkit.operator.Definition;
import io.aggkit.operator.LiveIntake;
import io.aggkit.store.Ledger;
import io.aggkit.store.StoreException;
import io.aggkit.value.Batches;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import io.aggkit.value.Key;
import io.aggkit.value.Values;
import java.time.Clock;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that a live aggregation remembers, and how it is stored. */
final class LiveState implements Ledger.State {
    final ClosingRules rules;
    final LiveIntake intake;
    final OpenGroups groups;
    final IdentitySet identities;
    final Outbox outbox = new Outbox();

    private final String name;
    private final Clock clock;
    private final String definition;
    /** Keeps message ids apart from those of an earlier store of the same name. */
    private String idPrefix = UUID.randomUUID().toString();

    private @Nullable String storedDefinition;

    LiveState(String name, ClosingRules rules, Clock clock) {
        Definition own = rules.plan().plan().definition();
        this.name = name;
        this.rules = rules;
        this.clock = clock;
        this.definition = own.stateText();
        this.intake = rules.plan().newIntake();
        this.groups = new OpenGroups(rules);
        this.identities = new IdentitySet(rules.plan().idRetention());
    }

    String messageId(long number) {
        return name + "-" + idPrefix + "-" + number;
    }

    /** Whether the store has yet to learn this definition. */
    boolean isNew() {
        return !definition.equals(storedDefinition);
    }

    @Override
    public void apply(Decoder in) {
        RecordKind kind = RecordKind.read(in);
        switch (kind) {
            case HEAD -> applyHead(in.readText(), in);
            case IDENTITIES -> identities.read(in, clock.millis());
            case WAITING -> outbox.add(FinishedGroup.read(in));
            case DELIVERED -> outbox.deliveredUpTo(in.readLong());
            case POSITIONS -> {
                if (!isNew()) {
                    intake.read(in);
                }
            }
            case GROUP, ROWS, CLOSED -> applyToGroups(kind, in);
        }
    }

    /** Takes in the rest of a head, whose definition has been read. */
    void applyHead(String stored, Decoder in) {
        storedDefinition = stored;
        idPrefix = in.readText();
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
            groups.restore(Key.read(in), OpenGroup.read(rules, in));
        } else if (kind == RecordKind.CLOSED) {
            groups.close(Key.read(in), ClosedBy.read(in), outbox::add);
        } else {
            long time = in.readLong();
            in.repeat(() -> identities.add(Identity.read(in), time));
            while (in.hasMore()) {
                groups.add(Batches.read(in, rules.plan().plan().projection().conventions()), time, false, outbox::add);
            }
        }
        groups.endMessage();
    }

    @Override
    public void snapshot(Consumer<byte[]> records) {
        storedDefinition = definition;
        records.accept(record(RecordKind.HEAD, out -> {
            out.writeText(definition);
            out.writeText(idPrefix);
            out.writeLong(outbox.delivered());
        }));
        records.accept(record(RecordKind.POSITIONS, intake::write));
        for (Key key : groups.keys()) {
            records.accept(record(RecordKind.GROUP, out -> {
                key.write(out);
                groups.get(key).write(out);
            }));
        }
        identities.write(clock.millis(), RecordKind.IDENTITIES::begin, out -> records.accept(out.toBytes()));
        outbox.first(outbox.size()).forEach(group -> records.accept(record(RecordKind.WAITING, group::write)));
    }

    static byte[] record(RecordKind kind, Consumer<Encoder> content) {
        Encoder out = kind.begin();
        content.accept(out);
        return out.toBytes();
    }

    /** Closes a group, and gives the record of that. */
    byte[] close(Key key, ClosedBy reason) {
        groups.close(key, reason, outbox::add);
        return record(RecordKind.CLOSED, out -> {
            key.write(out);
            out.writeLong(reason.ordinal());
        });
    }
}
