package io.aggkit.camel;

import java.util.List;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Processor;
import org.apache.camel.support.DefaultConsumer;

/** The consumer of a merge's route, which reads all its sources. */
public abstract class MergeConsumer extends DefaultConsumer {
    protected MergeConsumer(Endpoint endpoint, Processor processor) {
        super(endpoint, processor);
    }

    /** The consumers of the sources. */
    public abstract List<Consumer> sources();

    public abstract MergeStatus status();
}
