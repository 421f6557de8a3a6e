package io.aggkit.internal.camel.idempotent;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.IdempotentTable;
import io.aggkit.internal.store.StoredName;
import java.util.List;

/** Moves the keys of a repository from the journal of format 1 into their table, in one transaction. */
final class FormatOneKeys {
    private static final int ADDED = 0;
    private static final int REMOVED = 1;
    private static final int KINDS = 3;

    private FormatOneKeys() {}

    /** @throws NameTaken if a version that knows only format 1 is using them */
    static void migrate(StoredName name, IdempotentTable table) {
        Database database = name.database();
        database.transaction(open -> {
            // Replicas that start together take turns.
            database.lockForTransaction(open, "migration:" + name.name());
            StoredName.Head head = name.head();
            if (head.claim().isEmpty()) {
                name.setClaim("keys");
            } else if (head.format() == 1) {
                database.lock(name.name(), true);
                name.beginAt(name.replay(head, block -> block.forEachRecord(record -> apply(record, table))));
                name.setClaim("keys");
            }
            return true;
        });
    }

    private static void apply(Decoder in, IdempotentTable table) {
        switch (in.readBelow(KINDS)) {
            case ADDED -> table.store(List.of(IdempotentTable.Hash.of(in.readText())), in.readLong(), Long.MAX_VALUE);
            case REMOVED -> table.remove(IdempotentTable.Hash.of(in.readText()), 0);
            default -> table.clear();
        }
    }
}
