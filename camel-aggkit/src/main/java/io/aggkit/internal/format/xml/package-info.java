/** Reading XML. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.format.xml;
