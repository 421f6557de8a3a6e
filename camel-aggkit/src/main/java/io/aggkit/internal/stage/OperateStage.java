package io.aggkit.internal.stage;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.operator.Operator;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Gives prepared rows to an {@link Operator}, and passes on what that has {@link Finished}. */
public record OperateStage(Supplier<Operator> operators, Closing closing) implements Stage {
    /** When groups can be passed on. */
    public enum Closing {
        AT_THE_END,
        IN_ORDER,
        /** Early, but not in the order in which they began. */
        OUT_OF_ORDER
    }

    @Override
    public State start(RunContext run, Consumer<Batch> next) {
        Operator operator = operators.get();

        return new State() {
            @Override
            public void accept(Batch prepared) {
                run.check().addLateFindings(prepared);
                operator.add(prepared);
            }

            @Override
            public void passFinished(boolean inClosingOrder) {
                if (closing == Closing.IN_ORDER || (closing == Closing.OUT_OF_ORDER && inClosingOrder)) {
                    operator.finishBy(run.conventions());
                    next.accept(operator.takeClosed());
                }
            }

            @Override
            public void end() {
                operator.finishBy(run.conventions());
                next.accept(operator.takeAll());
            }

            @Override
            public boolean holdsRows() {
                return true;
            }

            @Override
            public void write(Encoder out) {
                operator.write(out);
            }

            @Override
            public void read(Decoder in) {
                operator.read(in);
            }
        };
    }
}
