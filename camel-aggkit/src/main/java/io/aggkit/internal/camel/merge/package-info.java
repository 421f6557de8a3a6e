/** The endpoint of merges. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.camel.merge;
