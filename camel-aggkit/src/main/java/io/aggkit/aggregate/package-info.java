/** Aggregate functions: add, merge, finish, write, read. */
@NullMarked
package io.aggkit.aggregate;

import org.jspecify.annotations.NullMarked;
