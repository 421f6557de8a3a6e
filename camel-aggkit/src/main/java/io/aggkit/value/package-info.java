/** Rows and batches; missing values, numbers, dates, keys, order, and their encoding. */
@NullMarked
package io.aggkit.value;

import org.jspecify.annotations.NullMarked;
