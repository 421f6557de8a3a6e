package io.aggkit.internal.store;

import io.aggkit.testing.PostgresDatabase;
import io.aggkit.testing.PostgresServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;

/**
 * A store, seen from outside the code under test.
 *
 * @param location a JDBC URL or a folder
 */
public record TestStore(String location) {
    private static final String TABLES = """
            create table aggkit_names (name text primary key, format integer not null, claim text not null, \
            first_block bigint not null, first_after_snapshot bigint not null);
            create table aggkit_blocks (name text not null, block bigint not null, checksum bigint not null, \
            data blob not null, primary key (name, block));
            """;

    public enum Kind {
        SQLITE,
        POSTGRES;

        public TestStore create(Path parent) {
            try {
                return new TestStore(
                        this == SQLITE
                                ? Files.createTempDirectory(parent, "store").toString()
                                : PostgresServer.shared().newDatabase().url());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public boolean isPostgres() {
        return location.startsWith("jdbc:");
    }

    public Database connect() {
        return isPostgres()
                ? Database.postgres(PostgresDatabase.dataSource(location))
                : Database.sqlite(Path.of(location));
    }

    /** Runs statements, one a line, in SQLite's spelling of bytes. */
    public void execute(String script) {
        String own = isPostgres() ? script.replace(" blob ", " bytea ").replace(" x'", " '\\x") : script;
        try (Database database = connect()) {
            database.transaction(open -> {
                try (Statement statement = open.createStatement()) {
                    for (String line : own.lines().toList()) {
                        statement.execute(line);
                    }
                }
                return 0;
            });
        }
    }

    public long number(String query) {
        try (Database database = connect()) {
            return database.run(open -> Statements.query(open, query, row -> row.getLong(1)))
                    .get(0);
        }
    }

    public long bytes() {
        return number("select sum(length(data)) from aggkit_blocks");
    }

    /** A script for {@link #execute}. Taken from an idle, running engine, it is what a kill would leave. */
    public String dump() {
        return TABLES
                + rows(
                        "select * from aggkit_names order by name",
                        row -> "insert into aggkit_names values ('%s', %s, '%s', %s, %s);\n"
                                .formatted(
                                        row.getString(1),
                                        row.getInt(2),
                                        row.getString(3),
                                        row.getLong(4),
                                        row.getLong(5)))
                + blocks();
    }

    public String blocks() {
        return rows(
                "select * from aggkit_blocks order by name, block",
                row -> "insert into aggkit_blocks values ('%s', %s, %s, x'%s');\n"
                        .formatted(
                                row.getString(1),
                                row.getLong(2),
                                row.getLong(3),
                                HexFormat.of().formatHex(row.getBytes(4))));
    }

    private String rows(String query, Statements.RowReader<String> line) {
        try (Database database = connect()) {
            List<String> lines = database.run(open -> Statements.query(open, query, line));
            return String.join("", lines);
        }
    }

    /** Makes every insert of a block or a stored key fail, as on a full disk. */
    public void refuseWrites() {
        for (String table : tablesOfState()) {
            execute((isPostgres()
                            ? """
                            create or replace function refuse() returns trigger language plpgsql as 'begin raise ''disk full''; end'
                            create trigger refuse_TABLE before insert on TABLE for each row WHEN execute function refuse()
                            """
                            : "create trigger refuse_TABLE before insert on TABLE begin select raise(abort, 'disk full'); end")
                    .replace("TABLE", table)
                    .replace("WHEN", table.equals("aggkit_keys") ? "when (new.claimant = 0)" : ""));
        }
    }

    public void allowWrites() {
        tablesOfState()
                .forEach(table -> execute("drop trigger refuse_" + table + (isPostgres() ? " on " + table : "")));
    }

    private List<String> tablesOfState() {
        try (Database database = connect()) {
            return SideTables.KEYS.isIn(database) ? List.of("aggkit_blocks", "aggkit_keys") : List.of("aggkit_blocks");
        }
    }
}
