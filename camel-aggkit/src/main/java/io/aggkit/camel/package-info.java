/** The component, and the classes that routes name. */
@org.jspecify.annotations.NullMarked
package io.aggkit.camel;
