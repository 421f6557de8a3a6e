package io.aggkit.internal.format.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.SpelledNumber;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The first records of a CSV text as one delimiter splits them, and which of them is the header. */
final class CsvOpening {
    static final int RECORDS = 100;
    private static final int MOST_DETAILS = 15;
    static final Pattern DECIMAL_COMMA = Pattern.compile("[-+]?[0-9][0-9.]*,[0-9]+");

    final String delimiter;

    /** Without the comments that are certain. */
    final List<CsvLine> records = new ArrayList<>();

    /** The lines above all records that begin with {@code #}, and may be comments. */
    private final List<CsvLine> marked = new ArrayList<>();

    private final CsvOptions options;
    private final Conventions conventions;
    private final List<String> used;
    private boolean afterEmpty;
    boolean hasComments;

    /**
     * @param held how many of the columns in use it names
     * @param rival the line that could be the header as well, which is then {@code record}; else 0
     */
    record Header(CsvOpening opening, int record, long held, long rival) {
        CsvLine line() {
            return opening.records.get(record);
        }

        /** How many records from here on are as wide: more for the right delimiter than for a wrong one. */
        long support() {
            int width = line().cells().size();
            long asWide = opening.records.stream()
                    .skip(record)
                    .filter(line -> line.cells().size() == width)
                    .count();
            return width < 2 ? 0 : 2 * asWide - (rival == 0 ? 0 : 1);
        }
    }

    /**
     * @param linesAbove how many lines of the file come before the text
     * @param used the loose names of the columns in use
     */
    CsvOpening(
            String text,
            long linesAbove,
            String delimiter,
            CsvOptions options,
            Conventions conventions,
            List<String> used) {
        this.delimiter = delimiter;
        this.options = options;
        this.conventions = conventions;
        this.used = used;
        long skipped = options.comment() == null && options.headerLine() == 0 ? readMarked(text, linesAbove) : 0;
        while (skipped >= 0 && records.size() < RECORDS) {
            skipped = read(text, linesAbove, skipped);
        }
        sortOutComments();
    }

    /** For records that came in cells. Only one that fills a single cell may be a comment. */
    CsvOpening(List<CsvLine> lines, String delimiter, CsvOptions options, Conventions conventions, List<String> used) {
        this.delimiter = delimiter;
        this.options = options;
        this.conventions = conventions;
        this.used = used;
        if (options.comment() == null && options.headerLine() == 0) {
            marked.addAll(lines.stream()
                    .takeWhile(line -> line.cell(0).startsWith("#") && line.filled() == 1)
                    .toList());
        }
        records.addAll(lines.subList(marked.size(), lines.size()));
        sortOutComments();
    }

    /** Each is read by itself, since a quote in a comment opens nothing. Gives the number of lines. */
    private long readMarked(String text, long linesAbove) {
        long count = 0;
        for (String line : text.lines()
                .takeWhile(line -> line.isBlank() || line.startsWith("#"))
                .toList()) {
            long number = linesAbove + ++count;
            if (!line.isBlank()) {
                List<String> cells;
                try {
                    cells = options.cellsOf(options.records(delimiter, new StringReader(line))
                            .iterator()
                            .next());
                } catch (CsvParseException e) {
                    cells = List.of(line);
                }
                marked.add(new CsvLine(number, number + 1, afterEmpty, cells));
            }
            afterEmpty = line.isBlank();
        }
        return count;
    }

    /** Gives -1, or how many lines to skip after one that is not CSV, as a title may be. */
    private long read(String text, long linesAbove, long skipped) {
        String rest = skipped == 0 ? text : text.lines().skip(skipped).collect(Collectors.joining("\n"));
        long next = skipped + 1;
        try {
            for (CsvRecord record : options.records(delimiter, new StringReader(rest))) {
                long number = skipped + record.getStartingLineNumber();
                next = number + linesOf(record);
                CsvLine line = new CsvLine(linesAbove + number, linesAbove + next, afterEmpty, options.cellsOf(record));
                if (!record.isComment()) {
                    afterEmpty = line.filled() == 0;
                    if (!afterEmpty && records.add(line) && records.size() == RECORDS) {
                        break;
                    }
                }
            }
            return -1;
        } catch (CsvParseException e) {
            String line = text.lines().skip(next - 1).findFirst().orElse("?");
            records.add(new CsvLine(linesAbove + next, linesAbove + next + 1, afterEmpty, List.of(line)));
            afterEmpty = false;
            return next;
        }
    }

    static long linesOf(CsvRecord record) {
        return 1
                + record.getFields().stream()
                        .mapToLong(cell -> ("." + cell + ".").lines().count() - 1)
                        .sum();
    }

    private static boolean isComment(CsvLine line) {
        return line.cell(0).startsWith("# ")
                || (line.cell(0).matches("#+") && line.filled() == 1)
                || line.cell(0).startsWith("##");
    }

    /** A marked line is a comment if a space follows the mark, or if the next line is words above numbers. */
    private void sortOutComments() {
        int comments = 0;
        for (int place = 0; place < marked.size(); place++) {
            comments = isComment(marked.get(place)) && comments == place ? place + 1 : comments;
        }
        boolean tableFollows = options.hasHeader()
                && isWordsAboveNumbers(0)
                && marked.stream().skip(comments).skip(1).noneMatch(CsvLine::hasFigure);
        comments = tableFollows ? marked.size() : comments;
        long heldBelow = Stream.concat(marked.stream().skip(comments), records.stream())
                .mapToLong(this::held)
                .max()
                .orElse(0);
        for (int place = 0; options.hasHeader() && place < comments; place++) {
            comments = held(marked.get(place)) > heldBelow ? place : comments;
        }
        hasComments = comments > 0;
        records.addAll(0, marked.subList(comments, marked.size()));
        marked.subList(comments, marked.size()).clear();
    }

    private boolean isWordsAboveNumbers(int record) {
        return record + 1 < records.size() && records.get(record).isWordsAbove(records.get(record + 1), conventions);
    }

    private long held(CsvLine line) {
        return used.isEmpty()
                ? 0
                : used.stream()
                        .filter(line.cells().stream().map(Names::loose).collect(Collectors.toSet())::contains)
                        .count();
    }

    /** The first line is the header, unless the file shows otherwise. */
    Header header() {
        if (!options.hasHeader() || options.headerLine() > 0) {
            return new Header(this, 0, options.hasHeader() ? held(records.get(0)) : 0, 0);
        }
        long[] held = records.stream().mapToLong(this::held).toArray();
        long most = LongStream.of(held).max().orElse(0);
        int header = 0;
        while (held[header] < most) {
            header++;
        }
        int widest = records.get(header).extent();
        int rival = -1;
        for (int record = header + 1; record < records.size(); record++) {
            CsvLine line = records.get(record);
            if (held[record] == most && !line.names().equals(records.get(header).names())) {
                if (line.extent() > widest && beginsTable(record)) {
                    if (isTable(header, record, most)) {
                        return new Header(
                                this, record, most, records.get(header).number());
                    }
                    header = record;
                    rival = -1;
                } else if (rival < 0 && couldBeHeader(record, header, widest)) {
                    rival = record;
                }
            }
            widest = Math.max(widest, options.comment() == null && isComment(line) ? 0 : line.extent());
        }
        if (rival >= 0) {
            return new Header(this, rival, most, records.get(header).number());
        }
        return new Header(this, header, most, header == 0 && most == 0 ? commentedHeader() : 0);
    }

    private boolean beginsTable(int record) {
        CsvLine line = records.get(record);
        boolean goesOn = record + 1 == records.size()
                ? line.afterEmpty() && record == 1 && records.get(0).extent() == 1
                : records.get(record + 1).cells().size() > 1;
        boolean belowTitles =
                records.stream().limit(record).allMatch(above -> above.extent() == 1 && !above.hasFigure());
        return goesOn
                && ((line.afterEmpty() && (line.isWords() || (belowTitles && !isDecimal(line))))
                        || isWordsAboveNumbers(record));
    }

    /** Whether the lines above a wider table look like a table themselves, and not like the details of an account. */
    private boolean isTable(int header, int wider, long held) {
        CsvLine first = records.get(header);
        long rows = records.subList(header + 1, wider).stream()
                .filter(line -> first.isWordsAbove(line, conventions)
                        && !line.cell(0).endsWith(":")
                        && line.cells().stream().anyMatch(SpelledNumber::isOne))
                .count();
        boolean sharesNames = first.extent() > 1 && records.get(wider).names().containsAll(first.names());
        return (wider > header + 1 && sharesNames)
                || (rows > 0 && held > 0)
                || rows >= Math.min(MOST_DETAILS, Math.max(2, records.size() - wider));
    }

    private boolean isDecimal(CsvLine line) {
        return DECIMAL_COMMA.matcher(String.join(delimiter, line.cells())).matches();
    }

    /** @param widest the most cells that the lines from the header up to this one fill */
    private boolean couldBeHeader(int record, int header, int widest) {
        CsvLine line = records.get(record);
        CsvLine first = records.get(header);
        if (line.extent() <= widest) {
            return line.afterEmpty()
                    && !line.hasFigure()
                    && isWordsAboveNumbers(record)
                    && line.filled() >= Math.min(2, widest);
        }
        // It is wider, but neither set apart nor above numbers.
        if (widest > 1) {
            return first.hasFigure() && !first.isWords() && line.isWords();
        }
        return !isDecimal(line)
                && (line.isWords() || line.extent() > 2 || first.cells().size() == 1);
    }

    /** The line of a last comment that names the columns of a table of numbers, as some programs write it; else 0. */
    private long commentedHeader() {
        CsvLine last = marked.isEmpty() ? null : marked.get(marked.size() - 1);
        CsvLine first = records.get(0);
        return last != null
                        && !first.isWords()
                        && last.extent() == first.extent()
                        && last.isWordsAbove(first, conventions)
                ? last.number()
                : 0;
    }
}
