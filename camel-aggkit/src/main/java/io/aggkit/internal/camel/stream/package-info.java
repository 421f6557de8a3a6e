/** The endpoint of event streams. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.camel.stream;
