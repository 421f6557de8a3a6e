/** An operation on a whole body. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.camel.step;
