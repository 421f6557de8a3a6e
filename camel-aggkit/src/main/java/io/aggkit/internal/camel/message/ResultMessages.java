package io.aggkit.internal.camel.message;

import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.format.Format;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.result.ResultWriter;
import java.io.Closeable;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.support.SynchronizationAdapter;
import org.apache.camel.util.IOHelper;
import org.jspecify.annotations.Nullable;

/** Puts a result into a message. */
public final class ResultMessages {
    private ResultMessages() {}

    public static void replaceBody(Exchange exchange, Pipeline pipeline) {
        // A lazy result reads its headers when later steps may have changed them, so it gets a copy.
        ResultWriter.Result result =
                pipeline.resultOf(MessageBodies.ofRows(pipeline.isLazy() ? exchange.copy() : exchange));
        if (pipeline.isLazy()) {
            closeWhenDone(result.body(), exchange);
        }
        set(exchange, result.body(), pipeline);
        LastResult.keep(exchange, result.body(), result.reading());
    }

    public static void set(Exchange exchange, @Nullable Object result, Pipeline pipeline) {
        Message message = exchange.getMessage();
        message.setBody(result);
        Format format = Format.named(pipeline.plan().definition().get(Option.OUTPUT_FORMAT));
        if (format != null) {
            message.setHeader(Exchange.CONTENT_TYPE, format.contentType());
        }
        String fileName = message.getHeader(Exchange.FILE_NAME, String.class);
        if (fileName != null) {
            MessageBodies.disown(exchange, fileName);
        }
    }

    private static void closeWhenDone(Object result, Exchange exchange) {
        if (result instanceof Closeable lazy) {
            exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
                @Override
                public void onDone(Exchange done) {
                    IOHelper.close(lazy);
                }
            });
        }
    }
}
