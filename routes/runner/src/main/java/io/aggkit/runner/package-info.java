/** The {@code aggkit} command. It knows the component only by its URIs. */
@NullMarked
package io.aggkit.runner;

import org.jspecify.annotations.NullMarked;
