/** Camel's messages to bodies and back. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.camel.message;
