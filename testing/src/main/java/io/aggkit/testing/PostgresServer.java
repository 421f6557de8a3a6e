package io.aggkit.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A private server on loopback, from the installed PostgreSQL. It and its files go when this JVM ends, even by a kill. */
public final class PostgresServer implements AutoCloseable {
    static final String HOST = "127.0.0.1";
    private static final String SUPERUSER = "postgres";
    private static final boolean IS_ROOT = "root".equals(System.getProperty("user.name"));
    /** PostgreSQL does not run as root. */
    private static final String OWNER_UNDER_ROOT = "nobody";

    private static @Nullable PostgresServer shared;

    private final Path programs;
    private final Path directory;
    private final Process cleaner;
    private final int port;
    private final String password = UUID.randomUUID().toString();
    private final AtomicInteger databases = new AtomicInteger();

    private PostgresServer(Path programs, boolean fsync) throws IOException {
        this.programs = programs;
        directory = Files.createTempDirectory("aggkit-postgres");
        if (IS_ROOT) {
            Files.setOwner(
                    directory,
                    directory.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(OWNER_UNDER_ROOT));
        }
        // Its input ends when this JVM does.
        cleaner = command(
                        "sh",
                        "-c",
                        "trap '' HUP INT TERM; exec >/dev/null 2>&1; read -r _;"
                                + " \"$0\" stop -D data -m immediate; rm -rf \"$1\"",
                        program("pg_ctl"),
                        directory.toString())
                .start();
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Files.writeString(directory.resolve("password"), password);
        run(
                program("initdb"),
                "--pgdata=data",
                "--username=" + SUPERUSER,
                "--auth=password",
                "--pwfile=password",
                "--encoding=UTF8",
                "--no-locale",
                "--no-sync");
        Files.writeString(
                directory.resolve("data/postgresql.auto.conf"),
                "listen_addresses = '%s'\nport = %s\nunix_socket_directories = ''\nfsync = %s\n"
                        .formatted(HOST, port, fsync));
        resume();
    }

    /** The server of this JVM's tests, with {@code fsync} off. Whoever stops it resumes it, and nobody closes it. */
    public static synchronized PostgresServer shared() {
        if (shared == null) {
            shared = start(false);
        }
        return shared;
    }

    /** A server of the caller's own. Without PostgreSQL, see {@link Prerequisites#missing}. */
    public static PostgresServer start(boolean fsync) {
        try {
            PostgresServer server = new PostgresServer(findPrograms(), fsync);
            Runtime.getRuntime().addShutdownHook(new Thread(server::close));
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path findPrograms() throws IOException {
        File[] versions = Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
        Stream<Path> debian = Stream.of(versions)
                .sorted(Comparator.reverseOrder())
                .map(version -> version.toPath().resolve("bin"));
        Stream<Path> onPath = Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(Path::of);
        return Stream.concat(debian, onPath)
                .filter(folder -> Files.isExecutable(folder.resolve("initdb")))
                .findFirst()
                .orElseGet(() -> Prerequisites.missing("This needs PostgreSQL. Install it with"
                        + " `apt-get install postgresql`, or put conda-forge's postgresql on the PATH."))
                .toRealPath();
    }

    /** An empty database, as the superuser. */
    public PostgresDatabase newDatabase() {
        String name = "test_" + databases.incrementAndGet();
        database("postgres").execute("create database " + name);
        return database(name);
    }

    /** A database that exists, as the superuser. */
    public PostgresDatabase database(String name) {
        return new PostgresDatabase(port, name, SUPERUSER, password);
    }

    /** The path of one of PostgreSQL's programs, such as {@code psql}. */
    public String program(String name) {
        return programs.resolve(name).toString();
    }

    /** Shuts down in good order, ending all connections. */
    public void stop() {
        run(program("pg_ctl"), "stop", "--pgdata=data", "--mode=fast");
    }

    /** Ends the server at once, so that it has to recover from its log. */
    public void crash() {
        run(program("pg_ctl"), "stop", "--pgdata=data", "--mode=immediate");
    }

    /** Starts again after a stop or a crash, on the same port. */
    public void resume() {
        run(program("pg_ctl"), "start", "--pgdata=data", "--log=server.log");
    }

    public void restart() {
        stop();
        resume();
    }

    private ProcessBuilder command(String... words) {
        List<String> all = new ArrayList<>();
        if (IS_ROOT) {
            all.addAll(List.of("setpriv", "--reuid=" + OWNER_UNDER_ROOT, "--regid=65534", "--clear-groups"));
        }
        all.addAll(List.of(words));
        return new ProcessBuilder(all).directory(directory.toFile()).redirectErrorStream(true);
    }

    private void run(String... words) {
        try {
            Process process = command(words).start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                Path log = directory.resolve("server.log");
                throw new IllegalStateException(String.join(" ", words) + " failed: " + output
                        + (Files.exists(log) ? Files.readString(log) : ""));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            cleaner.getOutputStream().close();
            cleaner.onExit().join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
