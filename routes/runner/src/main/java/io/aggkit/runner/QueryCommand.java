package io.aggkit.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.aggkit.camel.AggkitHeaders;
import java.io.BufferedWriter;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Component;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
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
        description = "Send files through one or more steps, and print the result.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  aggkit query sales.csv 'group?by=region&select=sum(amount) as total'",
            "  aggkit query people.jsonl 'distinct?by=id&fill=true' --output csv",
            "  aggkit query 'day-*.csv' 'group?by=filename()&select=count(*) as orders'",
            "  cat app.log | aggkit query - 'runs?format=lines&size=3'"
        })
final class QueryCommand implements Callable<Integer> {
    private static final Pattern OWN_OUTPUT_FORMAT = Pattern.compile("[?&]outputFormat=");
    private static final Pattern NOT_STREAMED = Pattern.compile("[?&]outputType=|^(aggkit:)?pivot");
    private static final Pattern TABULAR_FILE = Pattern.compile("(?i).*\\.[ct]sv");

    private static final Pattern STEP = Pattern.compile(
            "(?s)aggkit:.*|(distinct|group|pivot|unpivot|list|runs|map|lookup)(\\?(.*=.*)?)?|[\\w:]+\\?.*=.*");

    enum Output {
        TABLE,
        MARKDOWN,
        JSON,
        JSONL,
        CSV,
        XLSX;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Parameters(
            index = "0",
            paramLabel = "FILE",
            description =
                    "A CSV, TSV, JSON, JSON-lines, Excel, XML or text file, a folder, or a pattern such as 'day-*.csv'."
                            + " More may follow. With -, standard input is read, and the first step names its format.")
    String file = QueryInput.STANDARD_INPUT;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "STEP",
            description = "operation?option=value&... The operations are distinct, group, pivot, unpivot, list,"
                    + " runs, map and lookup. Each step reads the result of the one before it.")
    List<String> rest = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "table (the default), markdown, json (one array), jsonl, csv or xlsx.")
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
        List<String> files = Stream.concat(Stream.of(file), rest.stream().takeWhile(QueryCommand::namesFiles))
                .toList();
        List<String> steps = rest.subList(files.size() - 1, rest.size());
        if (steps.isEmpty()) {
            throw new UsageException("no step follows the files. A step is written as in 'group?by=region'");
        }
        try (var context = new DefaultCamelContext(false);
                var progress = new Progress()) {
            context.disableJMX();
            context.setStreamCaching(false);
            context.start();
            // Every step is checked before any input is read.
            List<Producer> producers = new ArrayList<>();
            List<String> complete = withOutputFormat(steps, files);
            WorkbookOutput.requireNoTerminal(complete.get(complete.size() - 1));
            for (String step : complete) {
                producers.add(startProducer(context, step));
            }
            Exchange exchange = new DefaultExchange(context);
            QueryInput.set(exchange.getMessage(), files, in, progress);
            List<Number> rejected = new ArrayList<>();
            for (Producer producer : producers) {
                producer.process(exchange);
                Exception failure = exchange.getException();
                if (failure != null) {
                    throw failure;
                }
                if (exchange.getMessage().removeHeader(AggkitHeaders.REJECTED) instanceof Number count) {
                    rejected.add(count);
                }
            }
            Object result = exchange.getMessage().getMandatoryBody();
            Pipes.untilClosed(() -> print(result, progress));
            // A streamed step knows its count only now.
            long rows = rejected.stream().mapToLong(Number::longValue).sum();
            if (rows > 0) {
                progress.close();
                console.note(rows == 1 ? "1 bad row was set aside" : rows + " bad rows were set aside");
            }
        }
        return ExitCode.OK;
    }

    /** A bare word that names no file is taken for a step, whose error then tells the operations. */
    private static boolean namesFiles(String argument) {
        return !STEP.matcher(argument).matches() && (!argument.matches("\\w+") || new File(argument).exists());
    }

    private List<String> withOutputFormat(List<String> steps, List<String> files) {
        String last = steps.get(steps.size() - 1);
        if (output == Output.TABLE
                || output == Output.MARKDOWN
                || OWN_OUTPUT_FORMAT.matcher(last).find()) {
            return steps;
        }
        String separator = last.endsWith("?") || last.endsWith("&") ? "" : last.contains("?") ? "&" : "?";
        List<String> result = new ArrayList<>(steps.subList(0, steps.size() - 1));
        result.add(last + separator + "outputFormat=" + output
                + (canStream(steps, files) ? "&outputType=StreamList" : ""));
        return result;
    }

    /** A streamed CSV header has the first row's columns, so all rows must be sure to have the same. */
    private boolean canStream(List<String> steps, List<String> files) {
        String last = steps.get(steps.size() - 1);
        boolean sameColumns = steps.size() == 1
                && files.size() == 1
                && !QueryFiles.isPattern(file)
                && TABULAR_FILE.matcher(file).matches();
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

    private void print(Object result, Progress progress) throws IOException {
        Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        if (result instanceof InputStream text) {
            progress.makeWayForOutput();
            try (text) {
                text.transferTo(out);
            }
        } else if (result instanceof byte[] workbook) {
            progress.close();
            out.write(workbook);
        } else if (result instanceof String text) {
            progress.close();
            writer.write(text);
            writer.write(text.isEmpty() || text.endsWith("\n") ? "" : "\n");
        } else {
            var table = new Table(output == Output.MARKDOWN);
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
