/** {@link io.aggkit.Aggkit}, the builder that users start from. */
@org.jspecify.annotations.NullMarked
package io.aggkit;
