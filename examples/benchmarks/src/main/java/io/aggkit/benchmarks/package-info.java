/** Times aggkit and its peers on the same data in one run, and checks that their answers agree. */
@NullMarked
package io.aggkit.benchmarks;

import org.jspecify.annotations.NullMarked;
