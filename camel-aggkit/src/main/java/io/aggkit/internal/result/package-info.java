/** Result rows as lists, objects or text. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.result;
