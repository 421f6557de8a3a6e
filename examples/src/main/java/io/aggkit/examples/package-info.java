/** Example routes in the Java DSL. */
@NullMarked
package io.aggkit.examples;

import org.jspecify.annotations.NullMarked;
