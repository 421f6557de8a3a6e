package io.aggkit.internal.camel.strategy;

import io.aggkit.AggkitException;
import io.aggkit.internal.camel.step.Step;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.plan.RejectingRuns;
import java.util.List;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.CamelContext;
import org.apache.camel.Channel;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.Service;
import org.apache.camel.processor.Enricher;
import org.apache.camel.processor.FilterProcessor;
import org.apache.camel.processor.MulticastProcessor;
import org.apache.camel.processor.Pipeline;
import org.apache.camel.processor.PollEnricher;
import org.apache.camel.processor.RecipientList;
import org.apache.camel.processor.RollbackProcessor;
import org.apache.camel.processor.Splitter;
import org.apache.camel.processor.StopProcessor;
import org.apache.camel.processor.ThrowExceptionProcessor;
import org.apache.camel.processor.aggregate.AggregateProcessor;
import org.apache.camel.processor.aggregate.MemoryAggregationRepository;
import org.apache.camel.processor.aggregate.ShareUnitOfWorkAggregationStrategy;
import org.apache.camel.spi.AggregationRepository;
import org.apache.camel.spi.InternalProcessor;
import org.apache.camel.support.LifecycleStrategySupport;
import org.jspecify.annotations.Nullable;

/**
 * Looks at each EIP that hosts an {@link StepStrategy} just before it starts. The calls that a strategy gets do not
 * tell in what order rows come, whether one was filtered, or whether state is stored.
 */
final class StrategyHosts extends LifecycleStrategySupport {
    static final String WHERE_IT_WORKS = "It works on split, multicast, recipientList and aggregate";

    private static final String PASSED_FILTER = "CamelAggkitPassedFilter";

    private StrategyHosts() {}

    static void watch(CamelContext context) {
        if (context.getLifecycleStrategies().stream().noneMatch(StrategyHosts.class::isInstance)) {
            context.addLifecycleStrategy(new StrategyHosts());
        }
    }

    @Override
    public void onServiceAdd(CamelContext context, Service service, @Nullable Route route) {
        // A route's outermost processor is the first to start, and starts all the others.
        if (route != null && service.equals(route.getProcessor())) {
            route.getServices().forEach(part -> prepare(part, context));
        }
    }

    private static void prepare(Service service, CamelContext context) {
        if (!(unwrap(strategyOf(service)) instanceof StepStrategy strategy)) {
            return;
        }
        boolean isEnricher = service instanceof Enricher || service instanceof PollEnricher;
        if (isEnricher != strategy.step().enriches()) {
            throw new AggkitException(
                    isEnricher
                            ? "An AggkitStrategy cannot enrich, which never tells it to finish, unless it is a lookup without with. "
                                    + WHERE_IT_WORKS
                            : "Except in enrich and pollEnrich, lookup needs the option with, which names the other table");
        }
        if (service instanceof MulticastProcessor host) {
            for (Processor branch : host.getProcessors()) {
                keepOrder(host, branch);
                heedFinalFilter(branch, strategy);
            }
        } else if (service instanceof RecipientList host) {
            RowIndex.noteRecipients(host);
        } else if (service instanceof AggregateProcessor host) {
            requireFit(host, strategy.step(), context);
        }
    }

    private static @Nullable AggregationStrategy strategyOf(Service service) {
        if (service instanceof MulticastProcessor host) {
            return host.getAggregationStrategy();
        }
        if (service instanceof RecipientList host) {
            return host.getAggregationStrategy();
        }
        if (service instanceof AggregateProcessor host) {
            return host.getAggregationStrategy();
        }
        return service instanceof Enricher host
                ? host.getAggregationStrategy()
                : service instanceof PollEnricher poll ? poll.getAggregationStrategy() : null;
    }

    private static void requireFit(AggregateProcessor host, Step step, CamelContext context) {
        if (stores(host.getAggregationRepository())) {
            StateFormat.requireStorable(step.definition());
        }
        if (step.definition().has(Option.REJECTS_TO)) {
            if (host.isOptimisticLocking()) {
                throw new AggkitException(
                        "Option rejectsTo does not combine with optimisticLocking: each retry would send a bad row again");
            }
            RejectingRuns.requireFitForMessages(Plan.of(step.complete(context)));
        }
    }

    private static @Nullable AggregationStrategy unwrap(@Nullable AggregationStrategy strategy) {
        return strategy instanceof ShareUnitOfWorkAggregationStrategy wrapper ? wrapper.getDelegate() : strategy;
    }

    private static boolean stores(@Nullable AggregationRepository repository) {
        return repository != null && !(repository instanceof MemoryAggregationRepository);
    }

    private static void keepOrder(MulticastProcessor host, Processor branch) {
        if (host.isParallelProcessing()
                && host.isStreaming()
                && steps(branch).get(0) instanceof InternalProcessor first) {
            first.addAdvice(new RowIndex(
                    host instanceof Splitter ? ExchangePropertyKey.SPLIT_INDEX : ExchangePropertyKey.MULTICAST_INDEX));
        }
    }

    /**
     * A filter leaves no trace on a row unless it is asked to. Only a last step filters: after any other, the rows go
     * on. One that ends in a stop or a failure picks the rows to lose, not those to keep.
     */
    private static void heedFinalFilter(Processor block, StepStrategy strategy) {
        if (lastStep(block) instanceof FilterProcessor filter && !endsRow(lastStep(filter.getProcessor()))) {
            if (filter.getStatusPropertyName() == null) {
                filter.setStatusPropertyName(PASSED_FILTER);
            }
            strategy.heedFilter(filter.getStatusPropertyName());
            heedFinalFilter(filter.getProcessor(), strategy);
        }
    }

    private static boolean endsRow(Processor step) {
        return step instanceof StopProcessor
                || step instanceof ThrowExceptionProcessor
                || step instanceof RollbackProcessor;
    }

    private static Processor lastStep(Processor block) {
        if (block instanceof Channel channel) {
            return lastStep(channel.getNextProcessor());
        }
        List<Processor> steps = steps(block);
        Processor last = steps.get(steps.size() - 1);
        return last.equals(block) ? block : lastStep(last);
    }

    static List<Processor> steps(Processor block) {
        return block instanceof Pipeline pipeline && pipeline.hasNext() ? pipeline.next() : List.of(block);
    }
}
