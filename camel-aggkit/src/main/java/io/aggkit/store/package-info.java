/** Journal and snapshots over JDBC. */
@NullMarked
package io.aggkit.store;

import org.jspecify.annotations.NullMarked;
