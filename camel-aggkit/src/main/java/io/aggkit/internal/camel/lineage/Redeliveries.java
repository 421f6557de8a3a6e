package io.aggkit.internal.camel.lineage;

import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.spi.ErrorHandlerRedeliveryCustomizer;
import org.apache.camel.spi.InternalProcessor;
import org.apache.camel.support.processor.DelegateAsyncProcessor;
import org.apache.camel.support.service.ServiceHelper;

/** Stands between an error handler and its step, and has each attempt begin where the first did. */
final class Redeliveries extends DelegateAsyncProcessor {
    private final StepHook hook;

    private record Checkpoint(
            Lineage lineage,
            SendCounters.State counters,
            FormatOneLineage formatOne,
            SendCounters.State formatOneCounters)
            implements Runnable {
        void rewind(Exchange exchange) {
            lineage.layOn(exchange).counters.rewind(counters);
            formatOne.layOn(exchange).counters.rewind(formatOneCounters);
        }

        /** There is nothing to take back. */
        @Override
        public void run() {}
    }

    private Redeliveries(Processor step, StepHook hook) {
        super(step);
        this.hook = hook;
    }

    static void watch(InternalProcessor channel, ErrorHandlerRedeliveryCustomizer handler, int order) {
        StepHook hook = new StepHook(order, exchange -> {
            Lineage lineage = Lineage.on(exchange);
            if (lineage == null) {
                return null;
            }
            FormatOneLineage formatOne = FormatOneLineage.of(exchange);
            return new Checkpoint(lineage, lineage.counters.state(), formatOne, formatOne.counters.state());
        });
        channel.addAdvice(hook);
        Redeliveries between = new Redeliveries(handler.getOutput(), hook);
        handler.changeOutput(between);
        if (ServiceHelper.isStarted(handler)) {
            between.start();
        }
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        if (hook.visitOf(exchange) instanceof Checkpoint checkpoint
                && exchange.getMessage().getHeader(Exchange.REDELIVERED) != null) {
            checkpoint.rewind(exchange);
        }
        return super.process(exchange, callback);
    }
}
