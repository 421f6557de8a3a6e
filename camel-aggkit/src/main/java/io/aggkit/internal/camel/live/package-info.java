/** The endpoints of live aggregations. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.camel.live;
