/** The endpoint of rejected rows. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.camel.rejected;
