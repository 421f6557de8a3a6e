package io.aggkit.camel;

import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.camel.merge.MergeDefinition;
import io.aggkit.internal.camel.merge.MergeEndpoint;
import io.aggkit.internal.camel.merge.MergeSource;
import io.aggkit.internal.option.OptionType;
import io.aggkit.internal.plan.RowExpression;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;
import org.jspecify.annotations.Nullable;

/** The parameters of a merge. The route template and {@code Aggkit.merge} fill it in. */
public final class Merge {

    private final List<MergeSource> sources = new ArrayList<>();
    private String target = "";

    private @Nullable RowExpression where;

    private @Nullable RowExpression messageId;

    private @Nullable Object transform;

    private @Nullable String format;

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
        OptionType.atLeast(1).check("snapshotInterval", changes);
    }

    MergeDefinition definition() {
        Object given = transform;
        return new MergeDefinition(
                sources.stream()
                        .map(source -> source.withDefaults(messageId, format))
                        .toList(),
                target,
                where,
                given == null
                        ? null
                        : () -> {
                            TransformOrDrop made = new TransformOrDrop();
                            made.setTransform(given);
                            return made;
                        });
    }

    /** Adds the route that the template would make. */
    public RouteDefinition addTo(RouteBuilder routes, String name) {
        String uri = ComponentServices.SCHEME + ":" + MergeEndpoint.OPERATION + ":" + name;

        return routes.from(new MergeEndpoint(
                        uri + "?definition=java", ComponentServices.of(routes.getContext()), name, definition()))
                .routeId("merge-" + name)
                .to(uri);
    }
}
