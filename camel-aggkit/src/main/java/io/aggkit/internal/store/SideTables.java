package io.aggkit.internal.store;

/**
 * The tables that only some inputs need. A new store gets them at once, while its role may still make tables. A store
 * of format 1 gets each when it is first needed.
 */
public enum SideTables {
    REJECTED(
            "aggkit_rejected",
            "name text not null, id text not null, taken integer not null, position bigint not null, data BYTES,"
                    + " primary key (name, id), unique (name, taken, position, id)"),
    IDENTITIES(
            "aggkit_identities",
            "name text not null, high bigint not null, low bigint not null, words BYTES not null,"
                    + " primary key (name, high, low)"),
    KEYS(
            "aggkit_keys",
            "name text not null, high bigint not null, low bigint not null, stored_at bigint not null, claimant bigint not null,"
                    + " primary key (name, high, low)");

    private final String table;
    private final String columns;

    SideTables(String table, String columns) {
        this.table = table;
        this.columns = columns;
    }

    public static void createAll(Database database) {
        for (SideTables side : values()) {
            side.create(database);
        }
    }

    public void create(Database database) {
        database.transaction(open -> database.createTable(table, columns) && this == KEYS
                ? Statements.update(open, "create index aggkit_keys_by_time on aggkit_keys (name, stored_at)")
                : 0);
    }

    public boolean isIn(Database database) {
        return database.run(open -> Database.hasTable(open, table));
    }
}
