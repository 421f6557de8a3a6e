/** Windows in event time: which rows belong together. Times are microseconds since 1970. */
@NullMarked
package io.aggkit.internal.window;

import org.jspecify.annotations.NullMarked;
