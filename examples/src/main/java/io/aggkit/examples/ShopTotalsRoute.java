package io.aggkit.examples;

import io.aggkit.Aggkit;
import java.math.BigDecimal;
import org.apache.camel.builder.RouteBuilder;

/** Totals the paid orders of each shop with one typed strategy, on a parallel split and on an aggregate. */
public final class ShopTotalsRoute extends RouteBuilder {
    /** A row of the result. */
    public record ShopTotal(String shop, long orders, BigDecimal total) {}

    @Override
    public void configure() {
        Aggkit<Order> totals = Aggkit.group()
                .of(Order.class)
                .where(Order::isPaid)
                .by("shop", Order::shop)
                .select("count(*) as orders")
                .select("total", "sum", Order::amount)
                .outputClass(ShopTotal.class);

        // The reply is a List<ShopTotal>, in the order of the input.
        from("direct:all-orders")
                .split(body(), totals.strategy())
                .parallelProcessing()
                .log("Checking ${body.id}")
                .end();

        // Orders come one at a time, and each three make a List<ShopTotal>.
        from("direct:one-order")
                .aggregate(constant("all"), totals.strategy())
                .completionSize(3)
                .to("seda:shop-totals");
    }
}
