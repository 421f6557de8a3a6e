/** What a row is known by, the rows seen, and rejected rows. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.identity;
