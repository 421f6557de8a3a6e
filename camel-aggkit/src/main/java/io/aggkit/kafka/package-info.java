/** An operator inside Kafka Streams, which is an optional dependency. */
@NullMarked
package io.aggkit.kafka;

import org.jspecify.annotations.NullMarked;
