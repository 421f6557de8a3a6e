package io.aggkit.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.aggkit.internal.body.ColumnSurvey;
import io.aggkit.internal.body.FileSurvey;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
        name = "describe",
        description = "Show how a file is read: its layout, its columns, and what is unclear.",
        footerHeading = "%nExamples:%n",
        footer = {"  aggkit describe export.csv", "  aggkit describe export.csv 'decimalMark=,&footerLines=1'"})
final class DescribeCommand implements Callable<Integer> {
    private static final int LONGEST_EXAMPLE = 24;

    @Parameters(
            index = "0",
            paramLabel = "FILE",
            description = "A file of any format that query reads, or - for standard input.")
    String file = QueryInput.STANDARD_INPUT;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "OPTIONS",
            description = "Options for reading it: option=value&...")
    String options = "";

    private final InputStream in;
    private final Writer out;

    DescribeCommand(InputStream in, OutputStream out) {
        this.in = in;
        this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    }

    @Override
    public Integer call() throws IOException {
        FileSurvey survey;
        try (var progress = new Progress()) {
            survey = FileSurvey.of(QueryInput.ofOne(file, in, progress), options);
        }
        Pipes.untilClosed(() -> print(survey));
        return ExitCode.OK;
    }

    private void print(FileSurvey survey) throws IOException {
        List<String> layout = new ArrayList<>();
        survey.settings().forEach((option, value) -> layout.add(option + "=" + ControlCharacters.escape(value)));
        out.write(survey.rows() + (survey.rows() == 1 ? " row" : " rows")
                + (layout.isEmpty() ? "" : ", read as with " + String.join("&", layout)) + "\n\n");
        var table = new Table();
        for (ColumnSurvey column : survey.columns()) {
            Map<String, Object> line = new LinkedHashMap<>();
            line.put("column", column.name());
            line.put("kind", column.kind());
            line.put("gaps", survey.rows() - column.values());
            line.put(
                    "values",
                    column.examples().stream().map(DescribeCommand::shortened).collect(Collectors.joining(" | ")));
            table.add(line);
        }
        table.writeTo(out);
        out.write(survey.doubts().isEmpty() ? "" : "\nUnclear:\n");
        for (String doubt : survey.doubts()) {
            out.write("- " + ControlCharacters.escape(doubt) + "\n");
        }
        out.flush();
    }

    private static String shortened(String text) {
        return text.codePointCount(0, text.length()) <= LONGEST_EXAMPLE
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_EXAMPLE)) + "...";
    }
}
