/** An operation as an aggregation strategy. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.camel.strategy;
