/** Following a message through Camel's routes, to name each send. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.camel.lineage;
