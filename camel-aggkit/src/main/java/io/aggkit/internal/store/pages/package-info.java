/** A state store in the blocks of a database: a journal of changes, and sorted runs of pages behind it. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.store.pages;
