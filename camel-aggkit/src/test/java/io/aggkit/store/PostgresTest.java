package io.aggkit.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.testing.PostgresDatabase;
import io.aggkit.testing.PostgresServer;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** What only a database server can do to a journal. */
final class PostgresTest {
    private final PostgresDatabase postgres = PostgresServer.shared().newDatabase();
    private final TestStore store = new TestStore(postgres.url());

    private void endConnections() {
        postgres.execute("select pg_terminate_backend(pid, 10000) from pg_stat_activity"
                + " where datname = current_database() and pid <> pg_backend_pid()");
    }

    @Test
    void aConnectionThatDiedWhileIdleFailsNoSender() {
        try (Database database = store.connect();
                Words words = new Words(database, "w")) {
            words.add("a").await();
            endConnections();
            words.add("b").await();
        }
        assertThat(Words.storedIn(store, "w")).containsExactly("a", "b");
    }

    @Test
    void aCommitWhoseAnswerIsLostIsNotRepeated() {
        AtomicBoolean losesAnswer = new AtomicBoolean();
        try (Database database = Database.postgres(losingAnswers(losesAnswer));
                Words words = new Words(database, "w")) {
            words.add("a").await();
            losesAnswer.set(true);
            words.snapshot();
            assertThat(losesAnswer).isFalse();
            words.add("b").await();
            assertThat(store.number("select max(block) from aggkit_blocks")).isEqualTo(2);
        }
        assertThat(Words.storedIn(store, "w")).containsExactly("a", "b");
    }

    /** The real database, whose connection breaks just after the next transaction has committed. */
    private DataSource losingAnswers(AtomicBoolean armed) {
        ClassLoader loader = getClass().getClassLoader();
        return (DataSource) Proxy.newProxyInstance(loader, new Class<?>[] {DataSource.class}, (source, get, none) -> {
            Connection real = postgres.dataSource().getConnection();
            return Proxy.newProxyInstance(loader, new Class<?>[] {Connection.class}, (self, method, arguments) -> {
                try {
                    Object result = method.invoke(real, arguments);
                    if (method.getName().equals("setAutoCommit") && real.getAutoCommit() && armed.getAndSet(false)) {
                        real.close();
                        throw new SQLException("Connection reset");
                    }
                    return result;
                } catch (InvocationTargetException e) {
                    throw e.getCause();
                }
            });
        });
    }

    @Test
    void aWriterThatLostItsNameCannotOverwriteItsSuccessor() {
        try (Database database = store.connect();
                Words first = new Words(database, "w")) {
            first.add("a").await();
            endConnections();
            try (Database other = store.connect();
                    Words second = new Words(other, "w")) {
                second.add("b").await();
            }
            assertThatThrownBy(first::snapshot).hasMessageContaining("Another process used");
            first.add("c").await();
        }
        assertThat(Words.storedIn(store, "w")).containsExactly("a", "b", "c");
    }

    @Test
    void aNameThatWasTakenOverLeavesItsNeighboursWorking() {
        try (Database database = store.connect();
                Words lost = new Words(database, "w");
                Words neighbour = new Words(database, "n")) {
            lost.add("a").await();
            endConnections();
            try (Database other = store.connect();
                    Words successor = new Words(other, "w")) {
                successor.add("b").await();
                assertThatThrownBy(() -> lost.add("c").await()).hasMessageContaining("Another process is using");
                assertThatThrownBy(lost::list).hasMessageContaining("Another process is using");
                neighbour.add("d").await();
            }
            assertThat(lost.list()).containsExactly("a", "b");
        }
        assertThat(Words.storedIn(store, "n")).containsExactly("d");
    }

    @Test
    void aDatabaseThatTurnsReadOnlyFailsSendersUntilItIsWritable() {
        PostgresDatabase admin = PostgresServer.shared().database("postgres");
        try (Database database = store.connect();
                Words words = new Words(database, "w")) {
            words.add("a").await();
            admin.execute("alter database " + postgres.name() + " set default_transaction_read_only = on");
            endConnections();
            assertThatThrownBy(() -> words.add("b").await()).hasMessageContaining("read-only");
            admin.execute("alter database " + postgres.name() + " reset all");
            words.add("c").await();
        }
        assertThat(Words.storedIn(store, "w")).containsExactly("a", "c");
    }

    @Test
    void twoSchemasAreTwoStores() {
        postgres.execute("create schema other");
        try (Database database = store.connect();
                Words words = new Words(database, "w")) {
            words.add("a").await();
            assertThat(Words.storedIn(new TestStore(postgres.url() + "&currentSchema=other"), "w"))
                    .isEmpty();
        }
    }

    @Test
    void aRoleThatCannotMakeTablesUsesThoseThatExist() {
        Words.storedIn(store, "w");
        postgres.execute("create role journal_writer;"
                + " grant select, insert, update, delete on aggkit_names, aggkit_blocks to journal_writer");
        try (Database database = Database.postgres(postgres.as("journal_writer").dataSource());
                Words words = new Words(database, "w")) {
            words.add("a").await();
        }
        assertThat(Words.storedIn(store, "w")).containsExactly("a");
    }
}
