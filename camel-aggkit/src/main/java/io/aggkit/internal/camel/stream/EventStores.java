package io.aggkit.internal.camel.stream;

import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.event.EventStore;
import io.aggkit.internal.event.MessageDbEvents;
import io.aggkit.internal.event.StoredEvents;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The event stores of a component, each with one connection. */
public final class EventStores {
    private final ComponentServices services;
    private final IdentityHashMap<DataSource, MessageDbEvents> messageDbs = new IdentityHashMap<>();
    private final Set<List<Object>> readers = ConcurrentHashMap.newKeySet();
    private final Map<String, TargetRecords> records = new ConcurrentHashMap<>();
    private @Nullable EventStore own;

    private EventStores(ComponentServices services) {
        this.services = services;
    }

    public static EventStores of(ComponentServices services) {
        return services.part(EventStores.class, EventStores::new);
    }

    /** @param messageDb null for the component's store */
    public synchronized EventStore get(@Nullable DataSource messageDb) {
        if (messageDb != null) {
            return messageDbs.computeIfAbsent(messageDb, MessageDbEvents::new);
        }
        if (own == null) {
            own = new StoredEvents(services.database(), services.clock());
        }
        return own;
    }

    /** @param name what its rejected rows are kept under */
    public TargetRecords recordsOf(String target, String name) {
        return records.computeIfAbsent(target, first -> new TargetRecords(services, target, name));
    }

    /** The bookmarks and merge names in use, which two routes must not share. */
    public Set<List<Object>> readers() {
        return readers;
    }

    public synchronized void close() {
        messageDbs.values().forEach(MessageDbEvents::close);
        messageDbs.clear();
        records.clear();
        own = null;
    }
}
