/** The table of options, and definitions. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.option;
