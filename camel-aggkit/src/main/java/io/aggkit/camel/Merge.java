package io.aggkit.camel;

import io.aggkit.operator.RowExpression;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;
import org.jspecify.annotations.Nullable;

/** The parameters of a merge. The route template and {@code Aggkit.merge} fill it in. */
public final class Merge {

    private static final int USUAL_SNAPSHOT_INTERVAL = 1000;

    final List<MergeSource> sources = new ArrayList<>();
    String target = "";
    int snapshotInterval = USUAL_SNAPSHOT_INTERVAL;

    @Nullable
    RowExpression where;

    @Nullable
    RowExpression messageId;

    @Nullable
    Object transform;

    @Nullable
    String format;

    /** @param uris separated by white space */
    public void setSources(String uris) {
        sources.clear();
        sources.addAll(MergeSource.parseAll(uris));
    }

    public void addSource(String uri) {
        sources.add(MergeSource.parse(uri));
    }

    /** @param messageId null for the merge's own, as is {@code format} */
    public void addSource(String uri, @Nullable String messageId, @Nullable String format) {
        MergeSource parsed = MergeSource.parse(uri);
        sources.add(new MergeSource(
                parsed.uri(),
                messageId == null ? parsed.messageId() : new RowExpression("messageId", messageId),
                format == null ? parsed.format() : format,
                parsed.reading()));
    }

    public void setTarget(String uri) {
        target = uri.strip();
    }

    public void setWhere(String condition) {
        where = new RowExpression("where", condition);
    }

    public void setMessageId(String expression) {
        messageId = new RowExpression("messageId", expression);
    }

    public void setTransform(Object transform) {
        this.transform = transform;
    }

    public void setFormat(String format) {
        this.format = format;
    }

    public void setSnapshotInterval(String changes) {
        snapshotInterval = StreamConfiguration.positive("snapshotInterval", changes);
    }

    /** Adds the route that the template would make. */
    public RouteDefinition addTo(RouteBuilder routes, String name) {
        String uri = AggkitComponent.SCHEME + ":" + MergeEndpoint.OPERATION + ":" + name;
        AggkitComponent component = routes.getContext().getComponent(AggkitComponent.SCHEME, AggkitComponent.class);
        return routes.from(new MergeEndpoint(uri + "?definition=java", component, name, this))
                .routeId("merge-" + name)
                .to(uri);
    }
}
