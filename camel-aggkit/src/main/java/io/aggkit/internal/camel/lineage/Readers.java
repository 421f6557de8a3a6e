package io.aggkit.internal.camel.lineage;

import io.aggkit.internal.codec.Digests;
import java.util.Arrays;
import java.util.List;
import org.apache.camel.Endpoint;
import org.apache.camel.MultipleConsumersSupport;
import org.apache.camel.Route;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.jspecify.annotations.Nullable;

/** Tells routes apart that each get their own copy of the same messages. */
final class Readers {
    private Readers() {}

    /** 0 for the only such route, and for the first of those that have no name as readers. */
    static long of(Route route, List<Route> routes) {
        String source = sourceOf(route);
        String name = nameOf(route);
        List<Route> readers = source == null
                ? List.of()
                : routes.stream()
                        .filter(other -> other.equals(route)
                                || (source.equals(sourceOf(other))
                                        && (name == null || !name.equals(nameOf(other)))
                                        && new StepEffects(routes).add(other).isExpected()))
                        .toList();
        int place = readers.indexOf(route);
        if (readers.size() <= 1 || (name == null && place == 0)) {
            return 0;
        }
        return name != null ? Digests.of(name) : route.isCustomId() ? Digests.of(route.getId()) : place;
    }

    /** Null where a message goes to one route only. */
    private static @Nullable String sourceOf(Route route) {
        Endpoint from = route.getEndpoint();
        if (KafkaInputs.isKafka(from)) {
            return KafkaRecords.sourceOf(from);
        }
        if (from instanceof GenericFileEndpoint<?> files) {
            return files.isNoop()
                    ? Arrays.asList(
                                    files.getEndpointBaseUri(),
                                    files.getInclude(),
                                    files.getIncludeExt(),
                                    files.getAntInclude(),
                                    files.getFileName())
                            .toString()
                    : null;
        }
        if (from instanceof RowTarget own) {
            return own.readerName(route) == null ? null : own.targetName();
        }
        return from instanceof MultipleConsumersSupport topic
                        && topic.isMultipleConsumersSupported()
                        && !from.getEndpointBaseUri().startsWith("timer:")
                ? from.getEndpointBaseUri()
                : null;
    }

    private static @Nullable String nameOf(Route route) {
        Endpoint from = route.getEndpoint();
        return KafkaInputs.isKafka(from)
                ? KafkaRecords.groupOf(from)
                : from instanceof RowTarget own ? own.readerName(route) : null;
    }
}
