/** The memory and the threads of a run, and the temporary files for what the memory cannot hold. */
@NullMarked
package io.aggkit.internal.spill;

import org.jspecify.annotations.NullMarked;
