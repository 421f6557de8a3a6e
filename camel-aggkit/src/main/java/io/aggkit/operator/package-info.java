/** The six operations: their definition, its text form, and state machines (rows in, finished groups out). */
@NullMarked
package io.aggkit.operator;

import org.jspecify.annotations.NullMarked;
