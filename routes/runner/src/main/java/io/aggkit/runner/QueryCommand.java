package io.aggkit.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedWriter;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.Component;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Producer;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.ObjectHelper;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "query",
        description = "Send a file through one or more steps, and print the result.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  aggkit query sales.csv 'group?by=region&select=sum(amount) as total'",
            "  aggkit query people.jsonl 'distinct?by=id&fill=true' --output csv",
            "  cat app.log | aggkit query - 'runs?format=lines&size=3'"
        })
final class QueryCommand implements Callable<Integer> {
    private static final Pattern OWN_OUTPUT_FORMAT = Pattern.compile("[?&]outputFormat=");
    private static final Pattern NOT_STREAMED = Pattern.compile("[?&]outputType=|^(aggkit:)?pivot");
    private static final Pattern TABULAR_FILE = Pattern.compile("(?i).*\\.[ct]sv");

    enum Output {
        TABLE,
        JSON,
        JSONL,
        CSV
    }

    @Parameters(
            index = "0",
            paramLabel = "FILE",
            description = "A CSV, TSV, JSON, JSON-lines or text file. With -, standard input is read,"
                    + " and the first step names its format.")
    Path file = Path.of("-");

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "STEP",
            description = "operation?option=value&... The operations are distinct, group, pivot, unpivot, list"
                    + " and runs. Each step reads the result of the one before it.")
    List<String> steps = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "table (the default), json (one array), jsonl or csv.")
    Output output = Output.TABLE;

    private final InputStream in;
    private final OutputStream out;
    private final Console console;

    QueryCommand(InputStream in, OutputStream out, Console console) {
        this.console = console;
        this.in = in;
        this.out = out;
    }

    @Override
    public Integer call() throws Exception {
        try (var context = new DefaultCamelContext(false);
                var progress = new Progress()) {
            context.disableJMX();
            context.setStreamCaching(false);
            context.start();
            // Every step is checked before any input is read.
            List<Producer> producers = new ArrayList<>();
            for (String step : stepsWithOutputFormat()) {
                producers.add(startProducer(context, step));
            }
            Exchange exchange = new DefaultExchange(context);
            setInput(exchange.getMessage(), progress);
            for (Producer producer : producers) {
                producer.process(exchange);
                Exception failure = exchange.getException();
                if (failure != null) {
                    throw failure;
                }
            }
            Object result = exchange.getMessage().getMandatoryBody();
            Pipes.untilClosed(() -> print(result, progress));
        }
        return ExitCode.OK;
    }

    private List<String> stepsWithOutputFormat() {
        String last = steps.get(steps.size() - 1);
        if (output == Output.TABLE || OWN_OUTPUT_FORMAT.matcher(last).find()) {
            return steps;
        }
        String separator = last.endsWith("?") || last.endsWith("&") ? "" : last.contains("?") ? "&" : "?";
        List<String> result = new ArrayList<>(steps.subList(0, steps.size() - 1));
        result.add(last + separator + "outputFormat=" + output.name().toLowerCase(Locale.ROOT)
                + (canStream(last) ? "&outputType=StreamList" : ""));
        return result;
    }

    /** A streamed CSV header has the first row's columns, so all rows must be sure to have the same. */
    private boolean canStream(String last) {
        boolean sameColumns =
                steps.size() == 1 && TABULAR_FILE.matcher(file.toString()).matches();
        return !NOT_STREAMED.matcher(last).find() && (output == Output.JSONL || (output == Output.CSV && sameColumns));
    }

    private static Producer startProducer(CamelContext context, String step) throws Exception {
        // CamelContext.getEndpoint would take {{...}} in the user's text for a placeholder.
        Component component = requireNonNull(context.getComponent("aggkit"));
        Endpoint endpoint =
                requireNonNull(component.createEndpoint(step.startsWith("aggkit:") ? step : "aggkit:" + step));
        context.addService(endpoint);
        Producer producer = endpoint.createProducer();
        context.addService(producer);
        return producer;
    }

    private void setInput(Message message, Progress progress) throws IOException {
        if (file.toString().equals("-")) {
            message.setBody(progress.follow(in, Progress.UNKNOWN_SIZE));
            return;
        }
        InputFiles.requireReadable(file);
        long size = Files.isRegularFile(file) ? Files.size(file) : Progress.UNKNOWN_SIZE;
        message.setBody(progress.follow(new FileInputStream(file.toFile()), size));
        message.setHeader(Exchange.FILE_NAME, file.toString());
    }

    private void print(Object result, Progress progress) throws IOException {
        Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        if (result instanceof InputStream text) {
            progress.makeWayForOutput();
            try (text) {
                text.transferTo(out);
            }
        } else if (result instanceof String text) {
            progress.close();
            writer.write(text);
            writer.write(text.isEmpty() || text.endsWith("\n") ? "" : "\n");
        } else {
            var table = new Table();
            ObjectHelper.createIterator(result).forEachRemaining(table::add);
            progress.close();
            table.writeTo(writer);
            if (!table.hasRows()) {
                console.note("no rows");
            }
        }
        writer.flush();
    }
}
