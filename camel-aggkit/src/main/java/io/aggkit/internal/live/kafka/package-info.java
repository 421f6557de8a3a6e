/** A live aggregation inside Kafka Streams. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.live.kafka;
