package io.aggkit.camel;

import io.aggkit.stream.EventStore;
import io.aggkit.stream.MessageDbEvents;
import io.aggkit.stream.StoredEvents;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The event stores of a component, each with one connection. */
final class EventStores {
    private final AggkitComponent component;
    private final IdentityHashMap<DataSource, MessageDbEvents> messageDbs = new IdentityHashMap<>();
    private final Set<List<Object>> readers = ConcurrentHashMap.newKeySet();
    private final Map<String, SideRecords> records = new ConcurrentHashMap<>();
    private @Nullable EventStore own;

    EventStores(AggkitComponent component) {
        this.component = component;
    }

    /** @param messageDb null for the component's store */
    synchronized EventStore get(@Nullable DataSource messageDb) {
        if (messageDb != null) {
            return messageDbs.computeIfAbsent(messageDb, MessageDbEvents::new);
        }
        if (own == null) {
            own = new StoredEvents(component.database(), component.getClock());
        }
        return own;
    }

    /** @param name what its rejected rows are kept under */
    SideRecords recordsOf(String target, String name) {
        return records.computeIfAbsent(target, first -> new SideRecords(component, target, name));
    }

    /** The bookmarks and merge names in use, which two routes must not share. */
    Set<List<Object>> readers() {
        return readers;
    }

    synchronized void close() {
        messageDbs.values().forEach(MessageDbEvents::close);
        messageDbs.clear();
        records.clear();
        own = null;
    }
}
