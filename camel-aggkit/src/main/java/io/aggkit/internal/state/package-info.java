/** Live state as entries under keys: what a store has to offer, and the changes of one message on top of it. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.state;
