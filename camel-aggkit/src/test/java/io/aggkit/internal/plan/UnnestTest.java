package io.aggkit.internal.plan;

import static io.aggkit.internal.plan.Engine.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.AggkitException;
import io.aggkit.internal.exec.Parallelism;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class UnnestTest {
    private static final String ORDERS = """
            [{"id": 1, "cart": {"lines": [{"sku": "pen", "tags": ["a", "b"]}, {"sku": "map", "tags": []}], "shop": "X"}},
             {"id": 2, "cart": {"lines": {"sku": "ink", "tags": "c"}}}, {"id": 3, "cart": null}]""";

    private static String of(String definition) {
        return Engine.run(definition + "&format=json", ORDERS).toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            map?unnest=cart.lines&select=id, cart.lines.sku as s                 # [{id=1, s=pen}, {id=1, s=map}, {id=2, s=ink}, {id=3, s=null}]
            list?unnest=cart.lines&limit=1                                       # [{id=1, cart={lines={sku=pen, tags=[a, b]}, shop=X}}]
            map?unnest=cart.lines&select=cart&limit=1                            # [{cart={lines={sku=pen, tags=[a, b]}, shop=X}}]
            map?unnest=cart.lines as line&select=id, line.* exclude (tags)&limit=2 # [{id=1, sku=pen}, {id=1, sku=map}]
            group?unnest=cart.lines as line, line.tags&select=list(line.tags) as t # [{t=[a, b, null, c, null]}]
            group?let=cart.lines as all, upper(all.sku) as s&unnest=all&select=list(s) as s # [{s=[PEN, MAP, INK, null]}]
            runs?unnest=cart.lines as l&by=id&where=row_number() > 1&select=count(l) as n # [{id=1, n=1}, {id=2, n=1}, {id=3, n=0}]
            """)
    void gives(String definition, String rows) {
        assertThat(of(definition)).isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            group?unnest=cart.lines&by=cart.lines.sk           # Did you mean 'cart.lines.sku'?
            group?unnest=cart.line                             # Did you mean 'cart.lines'?
            group?unnest=coalesce(cart, cart)                  # need a name
            group?unnest=cart.lines as l&select=sum(l.sku)     # In row 1
            map?unnest=cart.lines as l&select=id as sku, l.*   # two columns 'sku'
            """)
    void refuses(String definition, String message) {
        assertThatThrownBy(() -> of(definition))
                .isInstanceOf(AggkitException.class)
                .hasMessageContaining(message);
    }

    @Property(seed = "9", tries = 40)
    void itIsALeftJoinWithTheItems(@ForAll Random random) throws SQLException {
        List<Map<String, Object>> flat = Tables.random(random);
        List<Map<String, Object>> orders = new ArrayList<>();
        StringJoiner lists = new StringJoiner(" union all ").add("select 0 as id, []::int[] as places where false");
        for (int place = 0; place < flat.size(); ) {
            List<Integer> places = IntStream.range(place, Math.min(flat.size(), place + random.nextInt(4)))
                    .boxed()
                    .toList();
            boolean isNull = places.isEmpty() && random.nextBoolean();
            lists.add("select " + orders.size() + ", " + (isNull ? "null" : places));
            orders.add(row(
                    "id",
                    orders.size(),
                    "lines",
                    isNull ? null : places.stream().map(flat::get).toList()));
            place += places.size();
        }
        String definition = "group?unnest=lines&where=lines.n is distinct from 3&by=lines.g as g"
                + "&select=count(*) as n, count(lines) as items, list(id) as ids, list(lines.n) as ns";
        try (DuckDb db = new DuckDb()) {
            db.load(flat);
            String expected = db.query("select g, count(*) as n, count(p) as items, list(id order by id, p) as ids,"
                            + " list(n order by id, p) as ns from (" + lists + ") left join unnest(places) u(p) on true"
                            + " left join t using (p) where t.n is distinct from 3 group by g order by min([id, p])")
                    .toString();
            assertThat(Engine.run(definition, orders)).hasToString(expected);
            assertThat(Engine.runByRow(definition, orders, random::nextBoolean)).hasToString(expected);
            assertThat(Engine.run(
                            definition + "&format=jsonl",
                            Tables.jsonLines(orders),
                            new Parallelism(ForkJoinPool.commonPool(), 3, 100)))
                    .hasToString(expected);
        }
    }
}
