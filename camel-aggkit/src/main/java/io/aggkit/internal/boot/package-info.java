/** The component in Spring Boot. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.boot;
