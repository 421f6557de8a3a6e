package io.aggkit.internal.stage;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import java.util.List;

/** One step of a plan: batches in, batches out. It holds no state; each run starts it anew. */
public interface Stage {
    /** @param next takes what the stage passes on */
    State start(RunContext run, Sink next);

    /** A stage within one run. */
    interface State extends Sink {
        /**
         * Passes on what is finished, so that the run need not hold it.
         *
         * @param inClosingOrder whether groups may come in the order in which they close, not that in which they began
         */
        default void passFinished(boolean inClosingOrder) {}

        /** Says that the input has ended. It passes on what it has held back, or leaves that to {@link #passMore}. */
        default void end() {}

        /** After the end, passes on some more. False once there is nothing left. */
        default boolean passMore() {
            return false;
        }

        /** Does the work that it has put off, so that a fault in that is reported before a later one. */
        default void catchUp() {}

        /** Whether no further row can change the result. */
        default boolean isSatisfied() {
            return false;
        }

        /** Stages that hold rows or groups are stored after the others. */
        default boolean holdsRows() {
            return false;
        }

        default void write(Encoder out) {}

        default void read(Decoder in) {}
    }

    /** A stage that looks at one batch alone, so that any thread can run it before the batch has its turn. */
    interface Stateless extends Stage {
        Batch apply(Batch batch);

        /** The same, while what looks at other rows is still missing. It keeps each row that may pass in the end. */
        default Batch rehearse(Batch batch) {
            return apply(batch);
        }

        @Override
        default State start(RunContext run, Sink next) {
            return new State() {
                @Override
                public void accept(Batch batch) {
                    next.accept(apply(batch));
                }

                @Override
                public Runnable ahead(Batch batch) {
                    return next.ahead(apply(batch));
                }
            };
        }
    }

    /** A state that takes a batch in its turn as it would have ahead of it. */
    interface Eager extends State {
        @Override
        Runnable ahead(Batch batch);

        @Override
        default void accept(Batch batch) {
            ahead(batch).run();
        }
    }

    /** Starts stages, each of which passes on to the next. */
    static State[] startAll(List<Stage> stages, RunContext run, Sink last) {
        State[] states = new State[stages.size()];
        for (int place = states.length - 1; place >= 0; place--) {
            states[place] = stages.get(place).start(run, place + 1 < states.length ? states[place + 1] : last);
        }
        return states;
    }
}
