package io.aggkit.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import javax.sql.DataSource;

/** Eventide's Message DB, put into a fresh database by its makers' own installer. */
public final class MessageDb {
    private static final String VERSION = "1.3.1";
    private static final String ROLE = "message_store";
    private static final Path PACKAGE =
            Path.of("target", "message-db-" + VERSION).toAbsolutePath();

    private final PostgresDatabase asSuperuser;
    private final PostgresDatabase asRole;

    private MessageDb(PostgresDatabase asSuperuser) {
        this.asSuperuser = asSuperuser;
        this.asRole = asSuperuser.as(ROLE);
    }

    /** An empty one in the shared server. Without npm or PostgreSQL, see {@link Prerequisites#missing}. */
    public static MessageDb install() {
        return install(PostgresServer.shared());
    }

    public static synchronized MessageDb install(PostgresServer server) {
        try {
            if (!Files.isDirectory(PACKAGE)) {
                fetch();
            }
            PostgresDatabase database = server.newDatabase();
            ProcessBuilder installer = new ProcessBuilder("bash", "database/install.sh");
            installer.environment().putAll(database.environment());
            installer.environment().put("DATABASE_NAME", database.name());
            installer.environment().put("CREATE_DATABASE", "off");
            String programs = Path.of(server.program("psql")).getParent() + File.pathSeparator;
            installer.environment().merge("PATH", programs, (path, first) -> first + path);
            run(installer, PACKAGE);
            return new MessageDb(database);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void fetch() throws IOException {
        Path download = Files.createTempDirectory(Files.createDirectories(PACKAGE.getParent()), "npm");
        try {
            run(new ProcessBuilder("npm", "pack", "--ignore-scripts", "@eventide/message-db@" + VERSION), download);
        } catch (IOException e) {
            Prerequisites.missing(
                    "This needs npm, to fetch Message DB. Install it with `apt-get install npm`. " + e.getMessage());
        }
        run(new ProcessBuilder("tar", "xzf", "eventide-message-db-" + VERSION + ".tgz"), download);
        Files.move(download.resolve("package"), PACKAGE, StandardCopyOption.ATOMIC_MOVE);
    }

    private static void run(ProcessBuilder command, Path directory) throws IOException {
        Process process =
                command.directory(directory.toFile()).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(String.join(" ", command.command()) + " failed: " + output);
        }
    }

    /** Connects as the role {@code message_store}, without a pool. */
    public DataSource dataSource() {
        return asRole.dataSource();
    }

    /** The database as the role {@code message_store}. */
    public PostgresDatabase database() {
        return asRole;
    }

    public PostgresDatabase asSuperuser() {
        return asSuperuser;
    }
}
