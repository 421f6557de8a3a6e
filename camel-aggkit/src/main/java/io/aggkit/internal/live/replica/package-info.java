/** Several processes on one name: one owns it, and the others hand it their rows through the database. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.live.replica;
