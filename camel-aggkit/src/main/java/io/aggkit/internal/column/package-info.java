/** Batches, and their typed columns. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.column;
