/** {@link io.aggkit.Aggkit}, the builder that users start from. */
@NullMarked
package io.aggkit;

import org.jspecify.annotations.NullMarked;
