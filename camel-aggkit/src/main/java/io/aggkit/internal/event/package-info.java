/** Event streams, in the store and in Message DB. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.event;
