package io.aggkit.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.aggkit.Aggkit;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.Statements;
import io.aggkit.internal.store.TestStore;
import io.aggkit.testing.MessageDb;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A merge in a real Message DB, next to what Eventide and its aggregate_streams write and read. */
final class EventideTest {
    private static final List<String> SOURCES = List.of("catalog", "pricing");
    private static final String END = "End";

    @TempDir
    Path folder;

    private final MessageDb source = MessageDb.install();
    private MessageDb target = source;
    private final List<String> transformed = new CopyOnWriteArrayList<>();
    private int runs;

    private static List<String> query(MessageDb messageDb, String sql, Object... parameters) {
        try (Database database = Database.postgres(messageDb.dataSource())) {
            return database.run(open -> Statements.query(open, sql, row -> row.getString(1), parameters));
        }
    }

    private static void write(MessageDb messageDb, String stream, String type, String data, String metadata) {
        query(
                messageDb,
                "select write_message(gen_random_uuid()::varchar, ?, ?, ?::jsonb, ?::jsonb)",
                stream,
                type,
                data,
                metadata);
    }

    private void write(String stream, String... types) {
        for (String type : types) {
            write(source, stream, type, "{}", null);
        }
    }

    /** Writes what aggregate_streams does for the source's event of a type. */
    private void copyAsEventide(String type, String output) {
        String metadata = query(source, """
                select jsonb_build_object('causationMessageStreamName', stream_name,
                    'causationMessagePosition', position, 'causationMessageGlobalPosition', global_position)
                from messages where type = ?""", type).get(0);
        write(target, output, type, "{}", metadata);
    }

    /** Runs a merge that drops {@code Viewed} until it has copied all there is. Its own store is new each time. */
    private void merge(String name, String output, boolean withTransform) throws Exception {
        String end = "end" + runs++;
        SOURCES.forEach(category -> write(category + "-" + end, END));
        try (Application application = new Application(TestStore.Kind.SQLITE.create(folder))) {
            application.camel.getRegistry().bind("source", source.dataSource());
            application.camel.getRegistry().bind("target", target.dataSource());
            var merge = Aggkit.merge(name);
            SOURCES.forEach(category -> merge.from("aggkit:stream:" + category + "?messageDb=#source"));
            if (withTransform) {
                merge.transform((message, category) -> {
                    String type = message.getHeader(AggkitHeaders.TYPE, String.class);
                    transformed.add(type);
                    return !type.equals("Viewed");
                });
            }
            application.start(routes -> merge.to("aggkit:stream:" + output + "?messageDb=#target", routes));
            await().until(() -> types(output + "-" + end).size() >= SOURCES.size());
        }
        transformed.removeIf(END::equals);
    }

    private void merge() throws Exception {
        merge("product", "product", true);
    }

    private List<String> types(String stream) {
        return query(target, "select type from messages where stream_name = ? order by position", stream);
    }

    private void useAnotherDatabaseIf(boolean wanted) {
        target = wanted ? MessageDb.install() : source;
    }

    @ParameterizedTest(name = "in another database: {0}")
    @ValueSource(booleans = {false, true})
    void anOutputThatEventideBeganIsContinued(boolean elsewhere) throws Exception {
        useAnotherDatabaseIf(elsewhere);
        write("catalog-2", "Lagging");
        write("catalog-1", "Listed", "Viewed", "Renamed", "Retired");
        write("pricing-1", "Priced", "Discounted");
        write("pricing-3", "Quoted");
        // One member of a consumer group has not come to catalog-2 yet.
        List.of("Listed", "Priced", "Renamed").forEach(type -> copyAsEventide(type, "product-1"));
        copyAsEventide("Quoted", "product-3");
        merge();
        merge();
        assertThat(types("product-1")).startsWith("Listed", "Priced", "Renamed");
        assertThat(types("product-1"))
                .containsExactlyInAnyOrder("Listed", "Priced", "Renamed", "Retired", "Discounted");
        assertThat(types("product-2")).containsExactly("Lagging");
        assertThat(types("product-3")).containsExactly("Quoted");
    }

    @ParameterizedTest(name = "with a transform: {0}")
    @ValueSource(booleans = {false, true})
    void aCopyKeepsAllDataAndMetadataAndNamesItsCause(boolean withTransform) throws Exception {
        String data = """
                {"snake_case": {"UPPER": [1.10, 12345678901234567890123, null]}, "camelCase": "süd"}""";
        String kept = """
                "correlationStreamName": "order-9", "replyStreamName": "order:command-9", "schemaVersion": "2",
                "properties": {"tenant_id": 7}, "Unknown_Field": true""";
        write("pricing-other", "Priced");
        write("catalog-a-b+c", "Listed");
        write(source, "catalog-a-b+c", "Renamed", data, "{" + kept + ", \"causationMessageStreamName\": \"old-1\"}");
        merge("product", "product", withTransform);

        String metadata = "{" + kept + """
                , "causationMessageStreamName": "catalog-a-b+c", "causationMessagePosition": 1,
                "causationMessageGlobalPosition": 3}""";
        assertThat(query(target, """
                        select concat_ws(' ', stream_name, position, type, data, metadata)
                        from get_category_messages('product', correlation => 'order')"""))
                .isEqualTo(query(
                        target,
                        "select concat_ws(' ', 'product-a-b+c 1 Renamed', ?::jsonb, ?::jsonb)",
                        data,
                        metadata));
    }

    @Test
    void twoMergesOfTheSameSourcesKeepTheirOwnProgress() throws Exception {
        write("catalog-1", "Listed");
        merge("product", "product", true);
        write("catalog-1", "Renamed");
        merge("search", "search", true);
        merge("product", "product", true);
        assertThat(types("search-1")).containsExactly("Listed", "Renamed");
        assertThat(types("product-1")).containsExactly("Listed", "Renamed");
    }

    @ParameterizedTest(name = "in another database: {0}")
    @ValueSource(booleans = {false, true})
    void aRestartReadsNoEventAgainNotEvenADroppedOne(boolean elsewhere) throws Exception {
        useAnotherDatabaseIf(elsewhere);
        write("catalog-1", "Listed", "Viewed", "Viewed");
        merge();
        write("catalog-1", "Renamed");
        merge();
        assertThat(transformed).containsExactly("Listed", "Viewed", "Viewed", "Renamed");
        assertThat(types("product-1")).containsExactly("Listed", "Renamed");
    }

    @Test
    void aStreamWithoutAnIdAndForeignEventsInTheOutputDoNoHarm() throws Exception {
        write("catalog", "Opened");
        write("catalog-1", "Listed");
        write(target, "product-1", "Bare", null, null);
        write(target, "product-1", "Odd", "[]", "\"text\"");
        write(target, "product-1", "Caused", "{}", """
                {"causationMessageStreamName": "order-1", "causationMessagePosition": 9,
                "causationMessageGlobalPosition": 99}""");
        merge();
        write("product-1", "Noted");
        write("catalog-1", "Renamed");
        merge();
        assertThat(types("product")).containsExactly("Opened");
        assertThat(types("product-1")).containsExactly("Bare", "Odd", "Caused", "Listed", "Noted", "Renamed");
    }

    @Test
    void noTableFunctionOrPrivilegeIsAdded() throws Exception {
        String catalog = """
                select concat_ws(' ', oid::regclass, relacl) from pg_class where relnamespace::regnamespace::text !~ '^pg_'
                union all select concat_ws(' ', oid::regprocedure, proacl) from pg_proc where proname !~ '^pg_'
                union all select concat_ws(' ', nspname, nspacl) from pg_namespace order by 1""";
        List<String> before = query(source, catalog);
        write("catalog-1", "Listed");
        merge();
        assertThat(types("product-1")).containsExactly("Listed");
        assertThat(query(source, catalog)).isEqualTo(before);
        assertThat(query(source, "select rolname from pg_roles where rolname = current_user and not rolsuper"))
                .containsExactly("message_store");
    }
}
