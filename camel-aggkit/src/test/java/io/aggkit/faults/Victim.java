package io.aggkit.faults;

import io.aggkit.internal.identity.Provenance;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.live.FinishedGroup;
import io.aggkit.internal.store.TestStore;
import io.aggkit.testing.ChildJvm;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A process that sends, writes checkpoints and delivers until it is killed. It prints {@code ack SENDER POSITION} for each
 * acknowledged row, and {@code group ID ROWS DETAILS} for each delivery. A row is {@code SENDER/POSITION@ROUND}.
 */
final class Victim {
    static final int SENDERS = 4;

    private static final String DEFINITION =
            "group?by=key&select=string_agg(tag, ',') as tags&completionSize=5&maxAge=20ms";

    private Victim() {}

    /** As in a log, so that identities take little room . */
    private record Offset(Provenance provenance) implements Provenance.Known {
        @Override
        public Object body() {
            return null;
        }

        @Override
        public Object header(String name) {
            return null;
        }
    }

    /** @param scratch takes the copy of SQLite's library that a killed process leaves behind */
    static ChildJvm start(TestStore store, Path scratch, int round, long... firstPositions) {
        Stream<String> positions = LongStream.of(firstPositions).mapToObj(String::valueOf);
        return ChildJvm.start(
                List.of("-Dorg.sqlite.tmpdir=" + scratch),
                Victim.class,
                Stream.concat(Stream.of(store.location(), String.valueOf(round)), positions)
                        .toArray(String[]::new));
    }

    static Aggregation open(TestStore store) {
        return new Aggregation(store, "victim", DEFINITION, Clock.systemUTC(), Aggregation.TINY_CACHE);
    }

    static Body at(String log, long position, Map<String, ?> row) {
        return new Body(row, new Offset(Provenance.of(log, position)), null, null, null);
    }

    static String line(String id, FinishedGroup group) {
        return "group " + id + " " + ((Map<?, ?>) group.row()).get("tags") + " " + group.key() + group.size()
                + group.closedBy();
    }

    public static void main(String[] arguments) {
        ChildJvm.endWithParent();
        Aggregation aggregation = open(new TestStore(arguments[0]));
        aggregation.engine.attach((id, group) -> System.out.println(line(id, group)));
        for (int i = 2; i < arguments.length; i++) {
            int sender = i - 2;
            long first = Long.parseLong(arguments[i]);
            new Thread(() -> send(aggregation, sender, first, arguments[1])).start();
        }
    }

    private static void send(Aggregation aggregation, int sender, long first, String round) {
        for (long position = first; ; position++) {
            Map<String, ?> row = Map.of("key", position % 3, "tag", sender + "/" + position + "@" + round);
            aggregation.engine.add(at("sender" + sender, position, row)).await();
            System.out.println("ack " + sender + " " + position);
        }
    }
}
