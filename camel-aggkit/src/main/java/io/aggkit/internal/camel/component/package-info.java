/** What the endpoints of one component share. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.camel.component;
