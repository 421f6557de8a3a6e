package io.aggkit.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.Aggkit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The code that docs/java.md shows. */
final class JavaPageTest {
    record Sale(int id, String region, int amount, boolean paid) {}

    record Total(String region, long total) {}

    private final List<Sale> sales =
            List.of(new Sale(1, "north", 119, true), new Sale(2, "north", 500, false), new Sale(3, "north", 238, true));

    @Test
    void aBuilderGivesRecords() {
        assertThat(totals().apply(sales, Total.class)).containsExactly(new Total("north", 357));
    }

    @Test
    void sqlUsesALambdaByItsName() {
        Aggkit<Sale> totals = totals();
        Aggkit<Sale> withBest = totals.column("net", sale -> sale.amount() * 100 / 119)
                .select("max_by(id, net) filter (where net > 0) as best");
        assertThat(withBest.apply(sales)).hasToString("[{region=north, total=357, best=3}]");
    }

    @Test
    void aFoldTakesEveryRowInOrder() {
        Aggkit<Sale> totals = totals();
        Aggkit<Sale> withTrail =
                totals.fold("trail", first -> first.region() + ":", (text, sale) -> text + " " + sale.id());
        assertThat(withTrail.apply(sales))
                .isEqualTo(List.of(Map.of("region", "north", "total", 357L, "trail", "north: 1 3")));
    }

    private static Aggkit<Sale> totals() {
        Aggkit<Sale> totals =
                Aggkit.group("region").of(Sale.class).where(Sale::paid).select("sum(amount) as total");
        return totals;
    }
}
