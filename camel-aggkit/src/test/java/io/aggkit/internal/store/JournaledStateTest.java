package io.aggkit.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.internal.store.TestStore.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class JournaledStateTest {
    @TempDir
    Path folder;

    @OnBothDatabases
    void changesShareACommit(Kind kind) {
        TestStore store = kind.create(folder);
        try (Database database = store.connect();
                Words words = new Words(database, "w")) {
            GroupCommits.Commit first = words.add("a");
            assertThat(words.add("b")).isSameAs(first);
            assertThat(store.blocks()).isEmpty();
            first.await();
            assertThat(store.blocks()).hasLineCount(1);
        }
        assertThat(Words.storedIn(store, "w")).containsExactly("a", "b");
    }

    @OnBothDatabases
    void aCommitOfSeveralBlocksIsReadBackInOrder(Kind kind) {
        TestStore store = kind.create(folder);
        List<String> large =
                Stream.of("a", "b", "c").map(letter -> letter.repeat(1 << 20)).toList();
        try (Database database = store.connect();
                Words words = new Words(database, "w")) {
            large.stream().map(words::add).toList().get(0).await();
            assertThat(store.number("select count(*) from aggkit_blocks")).isEqualTo(3);
        }
        assertThat(Words.storedIn(store, "w").equals(large)).isTrue();
    }

    @OnBothDatabases
    void aCheckpointThatFailsLeavesTheJournal(Kind kind) {
        TestStore store = kind.create(folder);
        try (Database database = store.connect();
                Words words = new Words(database, "w")) {
            words.add("a").await();
            store.refuseWrites();
            GroupCommits.Commit lost = words.add("b");
            assertThatThrownBy(words::checkpoint).hasMessageContaining("disk full");
            assertThatThrownBy(lost::await).hasMessageContaining("send it again");
            store.allowWrites();
            assertThat(words.list()).containsExactly("a");
        }
    }

    @OnBothDatabases
    void namesStayText(Kind kind) throws IOException {
        TestStore store = kind.create(folder);
        List<String> names =
                List.of("o'; drop table aggkit_blocks; --", "\"q\"", "../../out", "a/b\\c", ".", "%", "a", "A", "ü 日?");
        try (Database database = store.connect()) {
            for (String name : names) {
                try (Words words = new Words(database, name)) {
                    words.add(name).await();
                }
            }
            assertThat(StoredName.all(database)).containsExactlyInAnyOrderElementsOf(names);
        }
        names.forEach(name -> assertThat(Words.storedIn(store, name)).containsExactly(name));
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile).map(folder::relativize))
                    .allMatch(file -> file.toString().matches("store\\d+/(aggkit\\.db|locks/\\p{XDigit}{16})"));
        }
    }

    @OnBothDatabases
    void aNameHasOneUserInAProcess(Kind kind) {
        try (Database database = kind.create(folder).connect()) {
            try (Words words = new Words(database, "w")) {
                words.add("a").await();
                assertThatThrownBy(() -> new Words(database, "w")).hasMessageContaining("in use twice");
            }
            try (Words words = new Words(database, "w")) {
                assertThat(words.list()).containsExactly("a");
            }
        }
    }

    @OnBothDatabases
    void aLaterFormatIsRefusedAndNotTouched(Kind kind) {
        TestStore store = kind.create(folder);
        Words.storedIn(store, "w");
        store.execute("""
                update aggkit_names set format = 3
                alter table aggkit_names add column novelty text
                """);
        String before = store.dump();
        assertThatThrownBy(() -> Words.storedIn(store, "w"))
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("format 3", "Use the version that wrote it");
        assertThat(store.dump()).isEqualTo(before);
    }

    @Test
    void aFolderNameStaysText() {
        Path odd = folder.resolve("a b?mode=memory#%41'");
        try (Database database = Database.sqlite(odd);
                Words words = new Words(database, "w")) {
            words.add("a").await();
        }
        assertThat(odd.resolve("aggkit.db")).isNotEmptyFile();
    }

    @Test
    void aFileThatIsNoDatabaseIsRefusedAndKept() throws IOException {
        String text = "not a database ".repeat(100);
        Path file = Files.writeString(folder.resolve("aggkit.db"), text);
        assertThatThrownBy(() -> Words.storedIn(new TestStore(folder.toString()), "w"))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining(folder.toString());
        assertThat(file).hasContent(text);
    }

    @Test
    void aFolderThatCannotBeMadeIsNamed() throws IOException {
        Path file = Files.createFile(folder.resolve("file"));
        assertThatThrownBy(() -> Words.storedIn(new TestStore(file.toString()), "w"))
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll(file.toString(), "cannot be made");
    }
}
