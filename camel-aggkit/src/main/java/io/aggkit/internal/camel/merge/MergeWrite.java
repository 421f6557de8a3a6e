package io.aggkit.internal.camel.merge;

import io.aggkit.internal.camel.stream.TargetRecords;
import io.aggkit.internal.event.Bookmark;
import io.aggkit.internal.event.EventStore;
import io.aggkit.internal.event.NewEvent;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RowId;
import io.aggkit.internal.identity.Verdict;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One commit of a merge's copies to a stream. */
final class MergeWrite {
    private static final int IDS_PER_LOOKUP = 1000;

    private final EventStore store;
    private final TargetRecords records;
    private final List<MergeCopier.Copy> copies;
    private final List<RejectedRow> conflicts = new ArrayList<>();
    private int written;

    MergeWrite(EventStore store, TargetRecords records, List<MergeCopier.Copy> copies) {
        this.store = store;
        this.records = records;
        this.copies = copies;
    }

    /** Gives how many copies were new. */
    int commit(@Nullable Bookmark moved) {
        boolean hasRows = copies.stream().anyMatch(copy -> copy.identity().row() != null);
        Set<UUID> stored = stored(hasRows);
        written = hasRows
                ? records.seen.use(seen -> {
                    List<NewEvent> fresh = fresh(stored, seen::admit);
                    // Before the bookmark passes them.
                    if (!conflicts.isEmpty()) {
                        records.rejected().keep(conflicts);
                    }
                    return store.writeNew(fresh, moved);
                })
                : store.writeNew(fresh(stored, row -> Verdict.NEW), moved);
        return written;
    }

    int duplicates() {
        return copies.size() - written - conflicts.size();
    }

    /** @param withOwn whether their own ids are looked up too, since a write inside a transaction cannot fail on one */
    private Set<UUID> stored(boolean withOwn) {
        List<UUID> ids = copies.stream()
                .flatMap(copy -> Stream.of(
                        copy.identity().formatOneId(), withOwn ? copy.event().id() : null))
                .filter(Objects::nonNull)
                .toList();
        Set<UUID> stored = new HashSet<>();
        for (int from = 0; from < ids.size(); from += IDS_PER_LOOKUP) {
            store.find(ids.subList(from, Math.min(ids.size(), from + IDS_PER_LOOKUP)))
                    .forEach(event -> stored.add(event.id()));
        }
        return stored;
    }

    private List<NewEvent> fresh(Set<UUID> stored, Function<RowId, Verdict> judge) {
        List<NewEvent> fresh = new ArrayList<>();
        for (MergeCopier.Copy copy : copies) {
            RowId row = copy.identity().row();
            Verdict verdict = stored.contains(copy.identity().formatOneId())
                    ? Verdict.DUPLICATE
                    : row == null ? Verdict.NEW : judge.apply(row);
            if (row != null && verdict == Verdict.CONFLICT) {
                conflicts.add(RejectedRow.conflict(row, Objects.requireNonNull(copy.content())));
            } else if (verdict.counts() && stored.add(copy.event().id())) {
                fresh.add(copy.event());
            }
        }
        return fresh;
    }
}
