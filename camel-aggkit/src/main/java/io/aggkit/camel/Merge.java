package io.aggkit.camel;

import io.aggkit.operator.RowExpression;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;
import org.jspecify.annotations.Nullable;

/** The parameters of a merge. The route template and {@code Aggkit.merge} fill it in. */
public final class Merge {
    /** White space inside {@code RAW(…)} or {@code RAW{…}} belongs to its URI. */
    private static final Pattern URI = Pattern.compile("(?:RAW\\(.*?\\)(?=[&\\s]|$)|RAW\\{.*?}|\\S)++");

    private static final int USUAL_SNAPSHOT_INTERVAL = 1000;

    final List<String> sources = new ArrayList<>();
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
        URI.matcher(uris).results().forEach(uri -> addSource(uri.group()));
    }

    public void addSource(String uri) {
        sources.add(uri);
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
