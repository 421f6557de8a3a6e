/** What all text formats share: bytes to chunks to batches. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.format;
