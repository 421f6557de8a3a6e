/** Tells a new row from one that comes again, and keeps the rows that are neither. */
@NullMarked
package io.aggkit.identity;

import org.jspecify.annotations.NullMarked;
