package io.aggkit.internal.camel.live;

import io.aggkit.AggkitException;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.camel.component.KafkaSecrets;
import io.aggkit.internal.live.LiveEngine;
import io.aggkit.internal.live.kafka.KafkaEngine;
import io.aggkit.internal.live.kafka.KafkaSettings;
import io.aggkit.internal.plan.LivePlan;

/** The one place that touches Kafka Streams, so that all else works without it. */
final class KafkaEngines {
    private static final String STREAMS = "org/apache/kafka/streams/KafkaStreams.class";

    private KafkaEngines() {}

    static LiveEngine start(String name, LivePlan plan, Pipeline pipeline, ComponentServices services) {
        if (KafkaEngines.class.getResource("/" + STREAMS) == null) {
            throw new AggkitException(
                    "engine=kafka needs org.apache.kafka:kafka-streams on the classpath. Add that dependency");
        }
        if (KafkaEngines.class.getResource("/org/rocksdb/RocksDB.class") == null) {
            throw new AggkitException(
                    "engine=kafka keeps its state in RocksDB. Do not exclude org.rocksdb:rocksdbjni from kafka-streams");
        }
        String brokers = services.settings().getBrokers();
        if (brokers == null || brokers.isBlank()) {
            throw new AggkitException(
                    "engine=kafka needs the component's option brokers: camel.component.aggkit.brokers=host:9092");
        }
        KafkaSettings settings = new KafkaSettings(
                brokers,
                services.settings().getPartitions(),
                services.settings().getReplicationFactor(),
                KafkaSecrets.unwrapped(services.settings().getKafkaProperties()));
        return new KafkaEngine(name, plan, pipeline, settings, services.cache());
    }
}
