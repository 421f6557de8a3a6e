/** The stored form of values, keys, batches and frames. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.codec;
