/** What a definition reads of a body's rows. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.input;
