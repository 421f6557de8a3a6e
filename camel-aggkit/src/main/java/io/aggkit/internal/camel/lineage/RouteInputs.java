package io.aggkit.internal.camel.lineage;

import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.live.Inputs;
import io.aggkit.internal.object.Envelope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/** The inputs of a name: each route that consumes messages which reach it or, for one from Kafka, each partition. */
public final class RouteInputs implements Inputs {
    private final Supplier<List<Route>> feeding;
    private final CamelContext context;
    private final long patienceMillis;
    private final Function<Envelope, @Nullable Send> sends;
    private final Function<Envelope, @Nullable Exchange> exchanges;

    /** By the URI of their consumer. */
    private final Map<String, Feed> feeds = new ConcurrentHashMap<>();

    /** By partition, the offset after the last record that has come. */
    private final Map<Long, Long> arrived = new ConcurrentHashMap<>();

    private volatile @Nullable Used lastUsed;

    private record Used(@Nullable Endpoint from, Feed feed) {}

    private record Feed(Source whole, @Nullable PartitionWatch partitions) {}

    /** Tells how far the partitions of a consumer have been read. */
    interface PartitionWatch {
        void survey(Map<Long, Long> arrived, BooleanSupplier isRouteIdle, Survey into);

        void close();
    }

    /** @param patienceMillis how far a partition may trail whose records do not reach the name, and still count as read */
    public RouteInputs(
            CamelContext context,
            LineageTracker tracker,
            String name,
            long patienceMillis,
            Function<Envelope, @Nullable Send> sends,
            Function<Envelope, @Nullable Exchange> exchanges) {
        this.context = context;
        this.patienceMillis = patienceMillis;
        this.sends = sends;
        this.exchanges = exchanges;
        this.feeding = tracker.kept(routes -> feeding(routes, name));
    }

    /** A route that another one calls only passes rows on, and rejected rows have had their turn. */
    private static List<Route> feeding(List<Route> routes, String name) {
        List<Route> feeding = new ArrayList<>();
        Set<Route> callees = new HashSet<>();
        for (Route route : routes) {
            StepEffects reach = new StepEffects(routes).add(route);
            callees.addAll(reach.callees);
            if (reach.targets.stream().anyMatch(target -> name.equals(target.targetName()))
                    && !route.getEndpoint().getEndpointBaseUri().matches("aggkit:(//)?rejected:.*")) {
                feeding.add(route);
            }
        }
        feeding.removeAll(callees);
        return feeding;
    }

    @SuppressWarnings("ReferenceEquality")
    private Feed feedOf(@Nullable Endpoint from) {
        Used known = lastUsed;
        if (known == null || known.from != from) {
            known = new Used(from, lookUp(from));
            lastUsed = known;
        }
        return known.feed;
    }

    private Feed lookUp(@Nullable Endpoint from) {
        String uri = from == null
                ? ""
                : StepEffects.isCall(from) || StepEffects.isQueue(from)
                        ? from.getEndpointBaseUri()
                        : from.getEndpointUri();
        return feeds.computeIfAbsent(uri, first -> {
            long input = Digests.of(uri);
            return from != null && KafkaInputs.isKafka(from)
                    ? new Feed(new Source(input, BATCH), KafkaPartitions.of(from, input, patienceMillis))
                    : new Feed(new Source(input, NO_OFFSET), null);
        });
    }

    /** @param plainSource see {@link NaturalIdentity} */
    static long partitionOf(long feed, String plainSource) {
        return Digests.mix(feed, Digests.of(plainSource));
    }

    @Override
    public Source sourceOf(Envelope message, @Nullable Envelope member) {
        Send send = sends.apply(message);
        Exchange record = member == null ? null : KafkaInputs.recordOf(exchanges.apply(member));
        Endpoint from = record != null ? record.getFromEndpoint() : send == null ? null : send.from();
        Feed feed = feedOf(from);
        NaturalIdentity natural = send == null || !KafkaInputs.isKafka(from)
                ? null
                : record != null ? send.naturalOf(record) : send.natural();
        return natural == null
                ? feed.whole
                : new Source(
                        partitionOf(feed.whole.input(), natural.plainSource()),
                        feed.partitions == null ? NO_OFFSET : natural.position());
    }

    @Override
    public boolean haveStarted() {
        return context.isStarted();
    }

    @Override
    public void noteArrival(Source source) {
        if (source.offset() >= 0) {
            arrived.put(source.input(), source.offset() + 1);
        }
    }

    @Override
    public Survey survey() {
        Survey survey = new Survey(new HashSet<>(), new HashSet<>(), new HashSet<>(), new HashMap<>());
        for (Route route : feeding.get()) {
            if (!context.isStarted() || ServiceHelper.isStarted(route.getConsumer())) {
                Feed feed = feedOf(route.getEndpoint());
                if (!KafkaInputs.isKafka(route.getEndpoint())) {
                    survey.inputs().add(feed.whole.input());
                }
            }
        }
        for (Route route : context.getRoutes()) {
            Feed feed = feeds.get(route.getEndpoint().getEndpointUri());
            if (feed != null && feed.partitions != null) {
                feed.partitions.survey(
                        arrived, () -> context.getInflightRepository().size(route.getId()) == 0, survey);
            }
        }
        return survey;
    }

    @Override
    public void close() {
        feeds.values().stream().map(Feed::partitions).filter(Objects::nonNull).forEach(PartitionWatch::close);
    }
}
