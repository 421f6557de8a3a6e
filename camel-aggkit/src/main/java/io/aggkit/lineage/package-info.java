/** Follows a message from its consumer through the routes, so that each of its sends has an identity. */
@NullMarked
package io.aggkit.lineage;

import org.jspecify.annotations.NullMarked;
