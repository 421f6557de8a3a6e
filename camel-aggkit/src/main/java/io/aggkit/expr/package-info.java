/** SQL text to compiled expressions. */
@NullMarked
package io.aggkit.expr;

import org.jspecify.annotations.NullMarked;
