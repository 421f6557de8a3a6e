/** The aggregate functions. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.aggregate;
