package io.aggkit.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.internal.event.EventStore;
import io.aggkit.internal.event.NewEvent;
import io.aggkit.internal.event.StoredEvents;
import io.aggkit.testing.PostgresDatabase;
import io.aggkit.testing.PostgresServer;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;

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
        String large = "x".repeat(1 << 20);
        try (Database database = Database.postgres(losingAnswers(losesAnswer));
                Words words = new Words(database, "w")) {
            words.add("a").await();
            losesAnswer.set(true);
            // Two blocks, so that they take a transaction.
            words.add(large);
            words.add(large).await();
            assertThat(losesAnswer).isFalse();
            words.add("b").await();
            assertThat(store.number("select max(block) from aggkit_blocks")).isEqualTo(3);
        }
        assertThat(Words.storedIn(store, "w").equals(List.of("a", large, large, "b")))
                .isTrue();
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
            assertThatThrownBy(first::checkpoint).hasMessageContaining("Another process used");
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

    /** What a failover to a replica that lagged leaves. */
    private void failOverTo(String dump) {
        endConnections();
        store.execute("drop table aggkit_names\ndrop table aggkit_blocks\n" + dump);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void commitsThatAFailoverHasLostAreWrittenAgain(boolean failsMeanwhile) {
        String afterKill;
        try (Database database = store.connect();
                Words words = new Words(database, "w")) {
            words.add("a").await();
            String replica = store.dump();
            words.add("b").await();
            words.checkpoint();
            words.add("c").await();
            if (failsMeanwhile) {
                store.refuseWrites();
                assertThatThrownBy(() -> words.add("refused").await()).isInstanceOf(StoreException.class);
            }
            failOverTo(replica);
            words.add("d").await();
            afterKill = store.dump();
        }
        failOverTo(afterKill);
        assertThat(Words.storedIn(store, "w")).containsExactly("a", "b", "c", "d");
    }

    @Test
    void aLossThatCannotBeMadeGoodLeavesNoGap() {
        String afterKill;
        try (Database database = store.connect();
                Words words = new Words(database, "w")) {
            words.add("a").await();
            String replica = store.dump();
            words.add("b".repeat(9 << 20)).await();
            failOverTo(replica);
            assertThatThrownBy(() -> words.add("c").await()).hasMessageContaining("has lost commits");
            words.add("d").await();
            afterKill = store.dump();
        }
        failOverTo(afterKill);
        assertThat(Words.storedIn(store, "w")).containsExactly("a", "d");
    }

    /** A connection, with the statements that it has prepared. */
    private static Object failingWhen(BooleanSupplier isCut, Class<?> type, Object real) {
        return Proxy.newProxyInstance(
                PostgresTest.class.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    if (isCut.getAsBoolean()) {
                        throw new SQLException("Connection reset");
                    }
                    Object result = method.invoke(real, arguments);
                    return result instanceof PreparedStatement
                            ? failingWhen(isCut, PreparedStatement.class, result)
                            : result;
                });
    }

    @Test
    void ourOwnHalfOpenSessionDoesNotLockUsOut() {
        AtomicBoolean cut = new AtomicBoolean();
        List<Connection> held = new CopyOnWriteArrayList<>();
        ClassLoader loader = getClass().getClassLoader();
        DataSource cutOff =
                (DataSource) Proxy.newProxyInstance(loader, new Class<?>[] {DataSource.class}, (source, get, none) -> {
                    Connection real = postgres.dataSource().getConnection();
                    held.add(real);
                    return failingWhen(() -> cut.get() && held.indexOf(real) == 0, Connection.class, real);
                });
        try (Database database = Database.postgres(cutOff);
                Words words = new Words(database, "w")) {
            words.add("a").await();
            cut.set(true);
            words.add("b").await();
        }
        assertThat(Words.storedIn(store, "w")).containsExactly("a", "b");
    }

    @Test
    void aStreamIsWrittenAfterTheServerHasEndedOrWouldEndAnIdleSession() throws InterruptedException {
        postgres.execute("alter database " + postgres.name() + " set idle_session_timeout = 100");
        try (Database database = store.connect()) {
            EventStore events = new StoredEvents(database, Clock.systemUTC());
            for (int round = 0; round < 3; round++) {
                events.write(List.of(new NewEvent(UUID.randomUUID(), "a-1", "T", "{}", null, null)), null);
                if (round == 1) {
                    endConnections();
                }
                Thread.sleep(300);
            }
            assertThat(events.read("a", 0, 10)).hasSize(3);
        }
    }

    @Test
    void theCallersTransactionIsNotOurs() {
        postgres.execute("create table orders (id integer)");
        DataSource plain = postgres.dataSource();
        DataSource aware = new TransactionAwareDataSourceProxy(plain);
        try (Database database = Database.postgres(aware);
                Words words = new Words(database, "w")) {
            new TransactionTemplate(new DataSourceTransactionManager(plain)).executeWithoutResult(transaction -> {
                new JdbcTemplate(aware).update("insert into orders values (1)");
                words.add("a").await();
                transaction.setRollbackOnly();
            });
            words.add("b").await();
        }
        assertThat(store.number("select count(*) from orders")).isZero();
        assertThat(Words.storedIn(store, "w")).containsExactly("a", "b");
    }
}
