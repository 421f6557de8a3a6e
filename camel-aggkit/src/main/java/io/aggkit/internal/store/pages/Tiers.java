package io.aggkit.internal.store.pages;

import java.util.List;
import java.util.function.Predicate;

/** Chooses the runs to merge. An entry is written again each time that the state has grown fivefold. */
final class Tiers {
    private static final int FAN_IN = 5;

    /** Sizes vary, so a run counts as one of the tier while it is at most this much larger than the newer ones. */
    private static final double SPREAD = 2;

    private static final int MOST_GONE_PART = 3;

    private Tiers() {}

    /** Neighbouring runs that are due, or none. Both lists have the newest first. */
    static List<SortedRun> due(List<SortedRun> runs, Predicate<SortedRun> isFree) {
        long gone = runs.stream().mapToLong(SortedRun::gone).sum();
        if (runs.stream().allMatch(isFree)
                && gone * MOST_GONE_PART
                        > runs.stream().mapToLong(SortedRun::entries).sum()) {
            return runs;
        }
        return dueBySize(runs, isFree);
    }

    static List<SortedRun> dueBySize(List<SortedRun> runs, Predicate<SortedRun> isFree) {
        for (int first = 0; first + FAN_IN <= runs.size(); first++) {
            int end = first;
            for (long largest = runs.get(first).bytes();
                    end < runs.size()
                            && isFree.test(runs.get(end))
                            && runs.get(end).bytes() <= SPREAD * largest;
                    end++) {
                largest = Math.max(largest, runs.get(end).bytes());
            }
            if (end - first >= FAN_IN) {
                return runs.subList(first, end);
            }
        }
        // Sizes that rise and fall may never form a tier.
        List<SortedRun> newest = runs.stream().takeWhile(isFree).toList();
        return newest.size() > FAN_IN * FAN_IN ? newest.subList(0, newest.size() - FAN_IN) : List.of();
    }
}
