/** The steps of a plan, and their run over an input. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.stage;
