/** Reading and writing CSV. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.format.csv;
