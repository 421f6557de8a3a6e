/** Bodies and files to rows, and rows to text; the parallel scan. */
@NullMarked
package io.aggkit.rows;

import org.jspecify.annotations.NullMarked;
