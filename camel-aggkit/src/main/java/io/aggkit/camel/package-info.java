/** The operations as parts of a Camel route: component, endpoint, processor and aggregation strategy. */
@NullMarked
package io.aggkit.camel;

import org.jspecify.annotations.NullMarked;
