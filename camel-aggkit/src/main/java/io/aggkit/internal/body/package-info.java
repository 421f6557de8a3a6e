/** Bodies of any kind to batches, and through a plan. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.body;
