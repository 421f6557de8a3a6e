/** Aggkit in a Spring Boot application. */
@NullMarked
package io.aggkit.examples.boot;

import org.jspecify.annotations.NullMarked;
