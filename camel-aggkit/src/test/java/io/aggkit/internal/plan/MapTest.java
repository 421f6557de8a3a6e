package io.aggkit.internal.plan;

import static io.aggkit.internal.plan.Engine.column;
import static io.aggkit.internal.plan.Engine.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.Aggkit;
import io.aggkit.AggkitException;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class MapTest {
    private static final String SALES = "shop,qty,price\nA,2,1.50\nB,,3\nA,4,2\n";

    private static String of(String definition, Object body) {
        return Engine.run(definition + (body instanceof String ? "&format=csv" : ""), body)
                .toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            map?select=* exclude (PRICE), qty * 2 as qty&limit=1                  # [{shop=A, qty=4}]
            map?select=price, * exclude qty&limit=1                               # [{price=1.50, shop=A}]
            map?select=coalesce(qty, 0) as qty, qty + 1 as more                   # [{qty=2, more=3}, {qty=0, more=null}, {qty=4, more=5}]
            map?select=1 as price, price * 2 as twice&limit=1                     # [{price=1, twice=3.00}]
            map?select=qty * 2 as n, n + 1 as m, m * n as o&limit=1               # [{n=4, m=5, o=20}]
            map?select=shop&orderBy=price desc&having=qty > 0                     # [{shop=A}, {shop=A}]
            map?select=-price as price&orderBy=price&limit=1                      # [{price=-3}]
            map?having=row_number() over (partition by shop order by qty desc) = 1&select=qty # [{qty=null}, {qty=4}]
            map?select=qty * price as net, rank() over (order by net desc) as r, lag(r) over (order by r) as above&having=r = 2 # [{net=3.00, r=2, above=1}]
            map?let=qty * price as net, net * 2 as twice&where=net > 5&select=twice # [{twice=16}]
            map?let=lag(price) as before&where=before is not null&select=before   # [{before=1.50}, {before=3}]
            group?let=lower(shop) as shop&by=shop&select=count(*) as n&having=shop = 'a' # [{shop=a, n=2}]
            group?let=sum(qty) as total&by=shop&select=total / 2 as half&orderBy=total&limit=1 # [{shop=A, half=3.0}]
            group?let=qty + 1 as more&by=more * 2 as k&select=(qty + 1) * 2 + 1 as odd&limit=1 # [{k=6, odd=7}]
            group?select=sum(qty) as qty, sum(qty * 10) as tens, qty + tens as both # [{qty=6, tens=60, both=66}]
            distinct?by=shop&select=sum(qty) as qty, qty as first, count(*) as n, n * 2 as m&limit=1 # [{shop=A, qty=6, price=1.50, first=2, n=2, m=4}]
            distinct?by=shop&select=count(*) as price, price as old&limit=1       # [{shop=A, qty=2, price=2, old=1.50}]
            pivot?on=shop&select=sum(qty) as s, s * 2 as d&totals=all             # [{A_s=6, A_d=12, B_s=null, B_d=null, all_s=6, all_d=12}]
            group?by=shop&select=rows(* exclude (shop) order by price desc) as r&limit=1 # [{shop=A, r=[{qty=4, price=2}, {qty=2, price=1.50}]}]
            group?by=rollup(lower(shop) as s)&select=count(*) as n&having=grouping(s) = 1 # [{s=null, n=3}]
            pivot?by=rollup(shop, qty)&on=price > 2&where=shop = 'B'&totals=all   # [{shop=B, qty=null, true=1, all=1}, {shop=B, qty=null, true=1, all=1}, {shop=all, qty=null, true=1, all=1}]
            """)
    void gives(String definition, String rows) {
        assertThat(of(definition, SALES)).isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            map?select=* exclude (prize)                                   # Did you mean 'price'?
            map?select=qty, price as qty                                   # two columns 'qty'
            map?select=sum(qty)                                            # takes over
            map?select=qty * 2 as n, sum(n) over ()                        # no column 'n'
            map?where=rank() over () = 1                                   # over is for select
            group?select=sum(qty) over ()                                  # map step
            group?select=*                                                 # * cannot be used here
            map?by=shop                                                    # map has no option by
            map?partitionBy=shop&select=sum(qty) over ()                   # its own partition by
            map?select=lower(shop) over ()                                 # over takes an aggregate
            map?select=sum(qty) over (rows between 1 following and 1 preceding) # ends before it begins
            map?select=sum(qty) over (rows 1.5 preceding)                  # whole rows
            map?select=sum(shop) over (order by price)                     # row 1 (line 2), column shop
            map?select=rank() over (order by coalesce(qty, shop))          # row 2 (line 3)
            group?select=list(shop order by coalesce(qty, shop))           # row 2 (line 3)
            map?select=max(coalesce(qty, shop)) over (rows unbounded preceding) # At row 2 (line 3)
            map?let=qty + 1                                                 # needs a name
            map?let=1 as a, 2 as A                                         # named twice
            map?let=summ(qty) as a&select=a                                # In let, at position 1
            group?by=rollup(shop), qty                                     # stands last
            runs?by=rollup(shop)                                           # for group and pivot
            group?by=rollup(shop)&sorted=true                              # does not combine
            group?by=rollup(shop)&select=grouping(qty)                     # qty is none
            pivot?by=shop&on=qty&totals=A                                  # which is a key too
            pivot?on=shop&totals=A                                         # two columns 'A'
            distinct?byAny=shop&by=qty                                     # do not combine
            """)
    void refuses(String definition, String message) {
        assertThatThrownBy(() -> of(definition, SALES))
                .isInstanceOf(AggkitException.class)
                .hasMessageContaining(message);
    }

    @Test
    void rowsThatDifferKeepTheirOwnColumnsAndTheirOwnMeaningOfAName() {
        record Item(int a, int net) {}
        List<Object> rows = List.of(row("a", 1), new Item(2, 7), row("b", 0, "a", 3), row("a", 4, "net", null));
        assertThat(of("map?select=*, a * 10 as net, net + 1 as more", rows))
                .isEqualTo(
                        "[{a=1, net=10, more=11}, {a=2, net=20, more=8}, {b=0, a=3, net=30, more=31}, {a=4, net=40, more=null}]");
    }

    @Test
    void aComputedColumnHasOneTypeAndAnotherStaysAsItCame() {
        List<Object> rows =
                Engine.run("map?select=*, a + 0 as b", List.of(row("a", 1), row("z", 0, "a", new BigDecimal("1.5"))));
        assertThat(column("a", rows)).containsExactly(1, new BigDecimal("1.5"));
        assertThat(column("b", rows)).containsExactly(BigDecimal.ONE, new BigDecimal("1.5"));
    }

    @Test
    void aResultWithoutRowsHasItsHeader() {
        assertThat(Aggkit.map("* exclude (qty)", "1 as one")
                        .where("false")
                        .format("csv")
                        .outputFormat("csv")
                        .apply(SALES))
                .asString()
                .isEqualToIgnoringNewLines("shop,price,one");
    }

    @Test
    void namesThatUseEachOtherTwiceAreWorkedOutOnce() {
        AtomicInteger calls = new AtomicInteger();
        Aggkit<Object> map =
                Aggkit.map("n40").column("code", row -> calls.incrementAndGet()).let("code + 0 as n0");
        for (int step = 1; step <= 40; step++) {
            map = map.let("n%d + n%<d as n%d".formatted(step - 1, step));
        }
        assertThat(map.where("n1 > 0").apply(List.of(row("a", 1)))).isEqualTo(List.of(row("n40", 1L << 40)));
        assertThat(calls).hasValue(1);
    }

    @Test
    void aRunningTotalIsGivenBeforeTheInputEnds() {
        Iterator<Map<String, Object>> endless =
                Stream.generate(() -> row("k", "a", "v", 2)).iterator();
        assertThat(of("map?select=sum(v) over (partition by k rows unbounded preceding) as s&limit=3", endless))
                .isEqualTo("[{s=2}, {s=4}, {s=6}]");
    }

    /** A frame that was worked out anew for each row would take hours here. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "sum(x)",
                "max(x)",
                "median(x)",
                "mode(x)",
                "count(distinct x)",
                "sum(distinct x)",
                "first(x order by x desc)"
            })
    void longFramesGiveWhatAGroupOfTheirRowsGives(String aggregate) {
        int size = 40_000;
        Random random = new Random(aggregate.length());
        List<Map<String, Object>> rows = IntStream.range(0, size)
                .mapToObj(row -> row("x", random.nextInt(size)))
                .toList();
        List<Object> moving = column(
                "v",
                Engine.run(
                        "map?select=" + aggregate + " over (rows between 15000 preceding and 5000 following) as v",
                        rows));
        for (int row : new int[] {0, 4095, 4096, 15_000, 15_001, 27_777, size - 1}) {
            assertThat(Engine.run(
                            "group?select=" + aggregate + " as v",
                            rows.subList(Math.max(0, row - 15_000), Math.min(size, row + 5001))))
                    .containsExactly(row("v", moving.get(row)));
        }
    }

    @Test
    void aValueThatCleaningHasEmptiedLinksNothing() {
        assertThat(of("distinct?byAny=replace(phone, '-', '')&select=count(*) as n", "phone\n-\n1-2\n--\n12\n"))
                .isEqualTo("[{phone=-, n=1}, {phone=1-2, n=2}, {phone=--, n=1}]");
    }
}
