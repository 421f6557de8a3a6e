/** Keys, and the hash tables that number them. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.key;
