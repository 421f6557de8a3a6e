/** The keys of idempotent repositories. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.camel.idempotent;
