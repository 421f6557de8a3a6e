/** Open groups and their closing rules. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.live;
