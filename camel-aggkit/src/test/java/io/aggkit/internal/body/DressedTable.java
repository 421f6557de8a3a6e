package io.aggkit.internal.body;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** A clean table, written in a random mix of the forms that exports have, with the options that would describe them. */
final class DressedTable {
    private static final List<String> SHOPS =
            List.of("Harbour", "Hill, Maps", "Caf\u00e9 12\"", "Totally Books", "#1 Paper");

    /** The value of each option, by its name. */
    final Map<String, String> truth = new LinkedHashMap<>();

    final List<Sale> sales = new ArrayList<>();
    final byte[] bytes;
    final String text;

    private final Random random;
    private final String delimiter;
    private final char mark;
    private final String quoting;
    private final int padding;
    private final List<String> lines = new ArrayList<>();

    record Sale(String shop, LocalDate day, BigDecimal amount) {}

    DressedTable(long seed) throws IOException {
        random = new Random(seed);
        delimiter = pick(",", ";", "\t", "|");
        mark = pick('.', ',');
        quoting = delimiter.equals("\t") ? pick("needed", "none") : pick("needed", "needed", "all", "escape");
        padding = pick(0, 0, 0, 1, 3);
        truth.put("decimalMark", String.valueOf(mark));
        truth.put("dateFormat", pick("yyyy-MM-dd", "dd/MM/yyyy", "MM/dd/yyyy", "dd.MM.yyyy"));
        if (quoting.equals("none") || quoting.equals("escape")) {
            truth.put(quoting.equals("none") ? "quote" : "escape", quoting.equals("none") ? "none" : "\\");
        }
        writeTitle();
        truth.put("headerLine", String.valueOf(lines.size() + 1));
        writeRows();
        writeFooter();
        text = pick("", "\ufeff") + String.join(pick("\n", "\r\n"), lines) + pick("", "\n");
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        try (OutputStream out = random.nextInt(5) == 0 ? new GZIPOutputStream(all) : all) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
        bytes = all.toByteArray();
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private void writeTitle() {
        if (random.nextInt(8) == 0) {
            lines.add("sep=" + delimiter);
        }
        for (int comments = pick(0, 0, 0, 1, 150); comments > 0; comments--) {
            lines.add("# note, \"" + comments);
        }
        switch (random.nextInt(6)) {
            case 0 -> lines.add("Sales of the year");
            case 1 -> lines.add(record("Sales", "", ""));
            case 2 -> lines.addAll(List.of("Account:" + delimiter + "Current", "From:" + delimiter + "01.01.2024"));
            case 3 -> lines.add(record("Statement", "for", "Harbour"));
            default -> {
                return;
            }
        }
        if (random.nextBoolean() || lines.get(lines.size() - 1).contains("Statement")) {
            lines.add(pick("", delimiter.repeat(2)));
        }
    }

    private void writeRows() {
        String header = record(pick("shop", "Shop"), "day", pick("amount", "AMOUNT"));
        lines.add(header);
        int decimals = pick(0, 2, 2, 3);
        // Without a semicolon or any proof, 1.234 has three decimals: no file can show otherwise.
        boolean groups = random.nextBoolean() && (mark == '.' || decimals > 0 || delimiter.equals(";"));
        String currency = pick("#", "#", "$#", "# \u20ac", "CHF #");
        String negative = pick("-#", "(#)", "#-");
        DateTimeFormatter days = DateTimeFormatter.ofPattern(truth.get("dateFormat"));
        int between = pick(1000, 1000, 6);
        for (int rows = pick(1, 2, 5, 30, 1200); rows > 0; rows--) {
            Sale sale = new Sale(
                    SHOPS.get(random.nextInt(SHOPS.size())),
                    LocalDate.of(2024, 1, 1).plusDays(random.nextInt(366)),
                    BigDecimal.valueOf(random.nextInt(pick(1000, 100_000, 10_000_000)) * pick(1L, 1L, -1L), decimals));
            sales.add(sale);
            String digits = String.format(
                    mark == '.' ? Locale.US : Locale.GERMANY,
                    (groups ? "%,." : "%.") + decimals + "f",
                    sale.amount.abs());
            String amount = (sale.amount.signum() < 0 ? negative : "#").replace("#", currency.replace("#", digits));
            String shop = quoting.equals("none") && random.nextInt(4) == 0 ? "\"" + sale.shop : sale.shop;
            sales.set(sales.size() - 1, new Sale(shop, sale.day, sale.amount));
            lines.add(record(shop, days.format(sale.day), amount));
            if (random.nextInt(between) == 0) {
                String other = pick("", delimiter.repeat(2), header, "\ufeff" + header, "# till restarted");
                lines.add(other);
                if (other.startsWith("#")) {
                    truth.put("comment", "#");
                }
            }
        }
    }

    private void writeFooter() {
        List<String> footer = new ArrayList<>();
        if (random.nextInt(3) == 0) {
            footer.add(record(pick("Total", "Summe", "TOTAL:", "Grand total", "\u5408\u8a08"), "", "17"));
        }
        if (random.nextInt(5) == 0) {
            footer.add("Generated by the till");
        }
        for (String line : footer) {
            lines.addAll(random.nextBoolean() ? List.of(line) : List.of("", line));
        }
        if (!footer.isEmpty()) {
            truth.put("footerLines", String.valueOf(footer.size()));
        }
    }

    private String record(String... cells) {
        return Stream.of(cells).map(this::quoted).collect(Collectors.joining(delimiter)) + delimiter.repeat(padding);
    }

    private String quoted(String cell) {
        boolean needsQuotes = cell.contains(delimiter) || cell.contains("\"") || cell.startsWith("#");
        if (quoting.equals("none")) {
            return cell.startsWith("#") ? " " + cell : cell;
        }
        return needsQuotes || quoting.equals("all")
                ? '"' + cell.replace("\"", quoting.equals("escape") ? "\\\"" : "\"\"") + '"'
                : cell;
    }
}
