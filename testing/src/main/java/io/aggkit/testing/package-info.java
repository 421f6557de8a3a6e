/** Real servers and processes for tests and benchmarks. */
@NullMarked
package io.aggkit.testing;

import org.jspecify.annotations.NullMarked;
