package io.aggkit.internal.boot;

import io.aggkit.AggkitException;
import io.aggkit.camel.AggkitComponent;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.identity.StoredRejectedRows;
import io.aggkit.internal.live.local.LiveState;
import io.aggkit.internal.live.local.StoredGroups;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.StoredName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** An application whose properties were not bound has its state in the default folder. It must not start empty once they are. */
final class LeftStore {
    private LeftStore() {}

    static void requireNothingIn(Path usual, AggkitComponent component) {
        boolean isLeft = !component.isTemporary()
                && Database.isSqliteIn(usual)
                && (component.getDataSource() != null || !isSame(usual, Path.of(component.getDataDirectory())));
        List<String> contents = isLeft ? contentsOf(usual) : List.of();
        if (!contents.isEmpty()) {
            throw new AggkitException(
                    "camel.component.aggkit." + (component.getDataSource() != null ? "data-source" : "data-directory")
                            + " names another store, but the one in " + usual.toAbsolutePath() + " still holds "
                            + String.join(", ", contents)
                            + ". Start without that property to go on with it, or take its groups out with: aggkit state "
                            + usual
                            + " NAME --drain. To give up what is left in it, move the folder away");
        }
    }

    private static boolean isSame(Path usual, Path named) {
        try {
            return Files.exists(named) && Files.isSameFile(usual, named);
        } catch (IOException e) {
            throw Utf8.unreadable(e);
        }
    }

    private static List<String> contentsOf(Path folder) {
        List<String> contents = new ArrayList<>();
        try (Database store = Database.sqlite(folder)) {
            for (String name : StoredName.all(store)) {
                if (!name.startsWith(LiveState.PREFIX)) {
                    contents.add("the keys of " + name);
                } else if (new StoredGroups(store, name.substring(LiveState.PREFIX.length())).mayHaveAny()) {
                    contents.add("groups of " + name.substring(LiveState.PREFIX.length()));
                }
            }
            StoredRejectedRows.counts(store).keySet().forEach(name -> contents.add("rejected rows of " + name));
            if (Stream.of("aggkit_events", "aggkit_bookmarks", "aggkit_identities")
                    .anyMatch(store::hasRows)) {
                contents.add("event streams or the positions of merges");
            }
        }
        return contents;
    }
}
