/** SQL text to compiled expressions. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.sql;
