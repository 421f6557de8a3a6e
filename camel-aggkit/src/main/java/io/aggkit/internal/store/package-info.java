/** Connections and journals over JDBC. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.store;
