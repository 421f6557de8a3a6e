package io.aggkit.runner;

import io.aggkit.internal.store.Database;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;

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
        if (!url.matches("jdbc:postgresql:[^@&;=?]*(\\?.*)?")) {
            throw wrongUrl();
        }
        try {
            return Database.postgres(new SimpleDriverDataSource(DriverManager.getDriver(url), url));
        } catch (SQLException e) {
            throw wrongUrl();
        }
    }

    private static UsageException wrongUrl() {
        return new UsageException("a store's URL is jdbc:postgresql://HOST:PORT/DATABASE?user=USER&password=PASSWORD");
    }
}
