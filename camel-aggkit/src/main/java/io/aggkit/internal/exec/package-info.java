/** Threads. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.exec;
