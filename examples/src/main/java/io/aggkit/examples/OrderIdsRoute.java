package io.aggkit.examples;

import io.aggkit.Aggkit;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.builder.RouteBuilder;

/** Folds a body of orders into one object per shop, which collects the ids of its orders. */
public final class OrderIdsRoute extends RouteBuilder {
    /** The state of the fold. */
    public record Shipment(String reference, List<String> orderIds) {
        static Shipment openedBy(Order first) {
            return new Shipment("shipment-" + first.id(), new ArrayList<>());
        }

        Shipment add(Order order) {
            orderIds.add(order.id());
            return this;
        }
    }

    @Override
    public void configure() {
        // The seed is made from a group's first row. The step then takes every row, that one too.
        Aggkit<Order> shipments =
                Aggkit.group("shop").of(Order.class).fold("shipment", Shipment::openedBy, Shipment::add);

        from("direct:order-ids").process(shipments.processor());
    }
}
