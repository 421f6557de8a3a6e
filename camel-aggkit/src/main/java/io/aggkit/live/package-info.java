/** Closing rules, commits and delivery around an operator. */
@NullMarked
package io.aggkit.live;

import org.jspecify.annotations.NullMarked;
