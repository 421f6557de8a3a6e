package io.aggkit.benchmarks;

import java.util.ArrayList;
import java.util.List;

/** Contestants take turns, so that a machine whose speed drifts treats them alike. */
final class Race {
    /** One run of one contestant. */
    interface Lap {
        Timing run() throws Exception;
    }

    private Race() {}

    /** The best lap of each contestant, in their order. */
    static List<Timing> best(int repeats, Lap... contestants) throws Exception {
        List<Timing> best = new ArrayList<>();
        for (Lap contestant : contestants) {
            best.add(contestant.run());
        }
        for (int repeat = 1; repeat < repeats; repeat++) {
            for (int i = 0; i < contestants.length; i++) {
                Timing lap = contestants[i].run();
                if (lap.seconds() < best.get(i).seconds()) {
                    best.set(i, lap);
                }
            }
        }
        return best;
    }
}
