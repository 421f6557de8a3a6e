package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.Rank;
import io.aggkit.internal.value.UnusableValue;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a column that is ordered to one kind of values, such as numbers. The first rows vote on the kind: if the very
 * first value decided, one word at the top would turn all numbers away.
 */
final class OneKind {
    /** A word is more often a slip among numbers or dates than the other way round. */
    private static final int VOTES_AGAINST_TEXT = 4;

    private final Map<Rank.Kind, Integer> votes = new EnumMap<>(Rank.Kind.class);
    private final Map<Rank.Kind, Rank> examples = new EnumMap<>(Rank.Kind.class);
    private @Nullable Rank example;
    private boolean isGuess;

    /** @param ranks as {@link Batch#ranks} gives them */
    record Ordered(Batch batch, Column ranks, String name) {}

    void vote(Ordered values) {
        for (int row = 0; row < values.ranks.size(); row++) {
            Rank rank = Rank.at(values.ranks, row);
            if (rank != null) {
                votes.merge(rank.kind(), rank.kind() == Rank.Kind.TEXT ? 1 : VOTES_AGAINST_TEXT, Integer::sum);
                examples.putIfAbsent(rank.kind(), rank);
            }
        }
    }

    void require(Ordered values) {
        Rank usual = example != null ? example : elect(values);
        if (usual == null || (values.ranks instanceof NumberColumn && usual.kind() == Rank.Kind.NUMBER)) {
            return;
        }
        for (int row = 0; row < values.ranks.size(); row++) {
            Rank rank = Rank.at(values.ranks, row);
            try {
                if (rank != null && (rank.kind() != usual.kind() || rank.kind() == Rank.Kind.OTHER)) {
                    rank.compareWith(usual);
                }
            } catch (UnusableValue e) {
                Object value = Objects.requireNonNull(rank).value();
                // A word that came before any vote has counted already, and may be the bad one.
                throw isGuess && usual.kind() == Rank.Kind.TEXT
                        ? values.batch.badInput(row, values.name, value, String.valueOf(e.getMessage()))
                        : values.batch.badValue(row, values.name, value, e);
            }
        }
    }

    /** Null as long as there was no value. */
    private @Nullable Rank elect(Ordered next) {
        if (votes.isEmpty()) {
            isGuess = true;
            vote(next);
        }
        example = votes.isEmpty()
                ? null
                : examples.get(Collections.max(votes.entrySet(), Map.Entry.comparingByValue())
                        .getKey());
        return example;
    }
}
