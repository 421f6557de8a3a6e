/** Single values: their text, numbers, dates and names. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.value;
