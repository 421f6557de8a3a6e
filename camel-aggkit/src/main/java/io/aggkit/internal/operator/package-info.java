/** The state of the operations: groupers with aggregates. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.operator;
