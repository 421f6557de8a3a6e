/** A live aggregation in this process. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.live.local;
