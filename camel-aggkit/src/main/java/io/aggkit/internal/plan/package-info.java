/** A definition to a list of stages. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.plan;
