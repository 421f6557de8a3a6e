/** Event streams: in the store, and in Message DB. */
@NullMarked
package io.aggkit.stream;

import org.jspecify.annotations.NullMarked;
