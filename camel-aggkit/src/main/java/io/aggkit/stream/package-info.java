/** What a write to an event stream can fail with. */
@org.jspecify.annotations.NullMarked
package io.aggkit.stream;
