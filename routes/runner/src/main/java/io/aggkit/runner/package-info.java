/** The {@code aggkit} command. */
@NullMarked
package io.aggkit.runner;

import org.jspecify.annotations.NullMarked;
