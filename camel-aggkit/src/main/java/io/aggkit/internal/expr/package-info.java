/** Compiled expressions, and the scalar functions. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.expr;
