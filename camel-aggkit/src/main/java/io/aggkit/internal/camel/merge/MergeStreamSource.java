package io.aggkit.internal.camel.merge;

import io.aggkit.internal.camel.stream.EventMessages;
import io.aggkit.internal.camel.stream.EventStores;
import io.aggkit.internal.camel.stream.StreamEndpoint;
import io.aggkit.internal.event.Bookmark;
import io.aggkit.internal.event.CategoryReader;
import io.aggkit.internal.event.CopyIds;
import io.aggkit.internal.event.EarlierCopies;
import io.aggkit.internal.event.Event;
import io.aggkit.internal.event.EventStore;
import io.aggkit.internal.identity.Provenance;
import java.util.ArrayList;
import java.util.List;

/**
 * Copies the events of one category. With a stream as the target, its bookmark is in the target's database and moves
 * in the commit that writes the copies. Otherwise it is in the component's store.
 */
final class MergeStreamSource implements CategoryReader.Handler {
    private final MergeEndpoint endpoint;
    private final MergeCopier copier;
    private final CopyIds ids;
    private final MergeCopier.From from;
    private final List<MergeCopier.Copy> pending = new ArrayList<>();
    private EarlierCopies earlier = EarlierCopies.NONE;

    MergeStreamSource(MergeEndpoint endpoint, MergeCopier copier, StreamEndpoint source) {
        this.endpoint = endpoint;
        this.copier = copier;
        this.ids = new CopyIds(endpoint.name(), source.category());
        this.from = new MergeCopier.From(ids, endpoint.parametersOf(source).messageId(), endpoint.recordsOf(source));
    }

    @Override
    public Bookmark open() {
        pending.clear();
        String reader = "merge+" + ids.merge() + "+" + ids.source();
        StreamEndpoint target = copier.targetStream();
        if (target == null) {
            return ownStore().bookmark(ids.source(), reader);
        }
        Bookmark bookmark = target.store().bookmark(target.category(), reader);
        if (bookmark.isStored() && bookmark.position() >= bookmark.copiedUpTo()) {
            return bookmark;
        }
        earlier = EarlierCopies.in(target.store(), target.category(), ids);
        return bookmark.withCopiedUpTo(earlier.upTo());
    }

    @Override
    public void handle(Event event) throws Exception {
        StreamEndpoint target = copier.targetStream();
        if (target != null && target.category().equals(ids.source()) && EarlierCopies.isCopy(event, ids)) {
            throw endpoint.refusal("reads its own copies: its source and its target are one database");
        }
        if (earlier.cover(event)) {
            copier.duplicates.increment();
            return;
        }
        copier.copy(
                new MergeCopier.Original(
                        from,
                        Provenance.of(null, 0),
                        0,
                        from.messageId() == null,
                        event,
                        copy -> EventMessages.fill(copy.getMessage(), event)),
                pending);
    }

    @Override
    public void commit(Bookmark moved) {
        if (copier.targetStream() == null) {
            ownStore().write(List.of(), moved);
        } else {
            copier.write(from, pending, moved);
        }
        if (moved.position() >= moved.copiedUpTo()) {
            earlier = EarlierCopies.NONE;
        }
    }

    private EventStore ownStore() {
        return EventStores.of(endpoint.services()).get(null);
    }
}
