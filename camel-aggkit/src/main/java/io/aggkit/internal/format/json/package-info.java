/** Reading and writing JSON. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.format.json;
