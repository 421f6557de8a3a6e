package io.aggkit.runner;

import io.aggkit.store.Database;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.postgresql.ds.PGSimpleDataSource;

/** Finds the store that a command line names. It makes none, and repeats no URL, which may hold a password. */
final class Stores {
    /** The driver logs a URL that it cannot parse. */
    private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

    private Stores() {}

    static Database existing(String location) {
        if (location.startsWith("jdbc:") || location.contains("://") || location.contains("password=")) {
            return postgres(location);
        }
        if (!Database.isSqliteIn(Path.of(location))) {
            throw new UsageException(location + ": no store in this folder");
        }
        return Database.sqlite(Path.of(location));
    }

    private static Database postgres(String url) {
        DRIVER_LOG.setLevel(Level.OFF);
        // The driver would take a misplaced password for a part of the host or database, and name that in its errors.
        String address = url.split("\\?", 2)[0];
        if (address.matches(".*[@&;=].*") || org.postgresql.Driver.parseURL(url, null) == null) {
            throw new UsageException(
                    "a store's URL is jdbc:postgresql://HOST:PORT/DATABASE?user=USER&password=PASSWORD");
        }
        var dataSource = new PGSimpleDataSource();
        dataSource.setUrl(url);
        return Database.postgres(dataSource);
    }
}
