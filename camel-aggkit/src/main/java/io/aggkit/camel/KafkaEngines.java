package io.aggkit.camel;

import io.aggkit.kafka.KafkaEngine;
import io.aggkit.kafka.KafkaSettings;
import io.aggkit.live.LiveEngine;
import io.aggkit.operator.LivePlan;
import io.aggkit.rows.Pipeline;
import io.aggkit.value.AggkitException;
import java.util.Map;

/** The one place that touches Kafka Streams, so that all else works without it. */
final class KafkaEngines {
    private static final String STREAMS = "org/apache/kafka/streams/KafkaStreams.class";

    private KafkaEngines() {}

    static LiveEngine start(String name, LivePlan plan, Pipeline pipeline, AggkitComponent component) {
        if (KafkaEngines.class.getResource("/" + STREAMS) == null) {
            throw new AggkitException(
                    "engine=kafka needs org.apache.kafka:kafka-streams on the classpath. Add that dependency");
        }
        String brokers = component.getBrokers();
        if (brokers == null || brokers.isBlank()) {
            throw new AggkitException(
                    "engine=kafka needs the component's option brokers: camel.component.aggkit.brokers=host:9092");
        }
        KafkaSettings settings = new KafkaSettings(
                brokers,
                component.getPartitions(),
                component.getReplicationFactor(),
                Map.copyOf(component.getKafkaProperties()));
        return new KafkaEngine(name, plan, pipeline, settings);
    }
}
