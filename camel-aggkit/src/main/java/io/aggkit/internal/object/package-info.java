/** How Java objects and JSON trees show their columns. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.object;
