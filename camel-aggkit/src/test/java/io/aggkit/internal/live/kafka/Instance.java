package io.aggkit.internal.live.kafka;

import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.live.LiveStatus;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.state.StateCache;
import io.aggkit.testing.ChildJvm;
import java.util.HashMap;
import java.util.Map;

/** One instance of an aggregation on a real broker, in this process or, through {@link #main}, in its own. */
final class Instance {
    /** Failover within seconds, not Kafka's usual 45. */
    private static final Map<String, Object> HASTY = Map.of(
            "session.timeout.ms", 2000,
            "heartbeat.interval.ms", 200,
            "transaction.timeout.ms", 4000,
            "acceptable.recovery.lag", Long.MAX_VALUE);

    private Instance() {}

    static KafkaEngine start(String brokers, String name, String definition) {
        return start(brokers, name, definition, Map.of());
    }

    static KafkaEngine start(String brokers, String name, String definition, Map<String, Object> more) {
        Map<String, Object> settings = new HashMap<>(HASTY);
        settings.putAll(more);
        LivePlan plan = LivePlan.of(Definition.parse(definition));
        return new KafkaEngine(
                name,
                plan,
                new Pipeline(plan.plan(), null, Parallelism.of(1)),
                new KafkaSettings(brokers, 4, 1, settings),
                new StateCache(0));
    }

    /** Aggregates, and says so once it has taken rows. */
    public static void main(String[] arguments) {
        ChildJvm.endWithParent();
        KafkaEngine engine = start(arguments[0], arguments[1], arguments[2]);
        while (true) {
            LiveStatus status = engine.status();
            System.out.println(status.rowsIn() > 0 ? "working" : "waiting");
            Cluster.pause(100);
        }
    }
}
