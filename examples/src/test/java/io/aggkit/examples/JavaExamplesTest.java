package io.aggkit.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.examples.OrderIdsRoute.Shipment;
import io.aggkit.examples.ShopTotalsRoute.ShopTotal;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.Test;

final class JavaExamplesTest extends CamelTestSupport {
    private static final List<Order> ORDERS = List.of(
            new Order("A-101", "Harbour Books", "paid", new BigDecimal("0.10")),
            new Order("A-102", "Market Paper", "open", new BigDecimal("142.50")),
            new Order("A-103", "Harbour Books", "paid", new BigDecimal("0.20")),
            new Order("A-104", "Market Paper", "paid", new BigDecimal("31.25")));
    private static final ShopTotal HARBOUR = new ShopTotal("Harbour Books", 2, new BigDecimal("0.30"));
    private static final ShopTotal MARKET = new ShopTotal("Market Paper", 1, new BigDecimal("31.25"));

    @Override
    protected RoutesBuilder[] createRouteBuilders() {
        return new RoutesBuilder[] {new OrderIdsRoute(), new ShopTotalsRoute()};
    }

    @Test
    void aFoldCollectsTheIdsOfEachShop() {
        var harbour = new Shipment("shipment-A-101", List.of("A-101", "A-103"));
        var market = new Shipment("shipment-A-102", List.of("A-102", "A-104"));
        assertThat(template.requestBody("direct:order-ids", ORDERS))
                .isEqualTo(List.of(
                        Map.of("shop", "Harbour Books", "shipment", harbour),
                        Map.of("shop", "Market Paper", "shipment", market)));
    }

    @Test
    void aSplitGivesTypedTotals() {
        assertThat(template.requestBody("direct:all-orders", ORDERS)).isEqualTo(List.of(HARBOUR, MARKET));
    }

    @Test
    void aSplitOfNoOrdersGivesNoTotals() {
        assertThat(template.requestBody("direct:all-orders", List.of())).isEqualTo(List.of());
    }

    @Test
    void anAggregateGivesTheTotalsOfThreeOrders() {
        ORDERS.forEach(order -> template.sendBody("direct:one-order", order));
        assertThat(consumer.receiveBody("seda:shop-totals", 20_000)).isEqualTo(List.of(HARBOUR));
    }
}
