package io.aggkit.internal.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.aggkit.AggkitException;
import java.io.InputStream;
import java.util.List;

/** Runs steps on inputs of a gigabyte that are made as they are read, and prints how each ended. */
final class HugeInputs {
    private static final long GIGABYTE = 1 << 30;
    private static final long EARLY = 64 << 20;

    /** @param piece the text that follows the start again and again, with a counter in place of # */
    record Case(String step, String start, String piece, String reason) {}

    static final List<Case> CASES = List.of(
            new Case(
                    "group?format=csv&select=sum(v)",
                    "k,v\na,1\n\"b,2\n",
                    "c,#\n",
                    "line 3 has a quote that does not close"),
            new Case("group?format=csv&select=sum(v)", "k,v\na,", "x".repeat(99), "maxRecordSize"),
            new Case("list?format=csv", "", "k#,", "maxRecordSize"),
            new Case("list?format=lines", "", "x".repeat(99), "maxRecordSize"),
            new Case("list?format=jsonl", "{\"k\":[\n", "true,\n", "maxRecordSize"),
            new Case("list?format=jsonl", "", "[\n", "maxNesting"),
            new Case("list?format=json", "[{\"k\":\"", "x".repeat(99), "maxCellSize"),
            new Case("list?format=json", "[[", "true,", "maxRecordSize"),
            new Case("list?format=json", "[{", "\"k#\":1,", "maxColumns"),
            new Case("list?format=json", "[", "9", "maxCellSize"),
            new Case("group?format=csv&select=sum(v)", "v\n", "1e999999999\n", "maxDigits"),
            new Case("pivot?format=csv&on=k", "k\n", "#\n", "maxPivotColumns"),
            new Case("group?format=csv&by=k&select=count(*)&maxGroups=100000", "k\n", "#\n", "maxGroups"),
            new Case("group?format=csv&by=rollup(k)&select=count(*)", "k\n", "#\n", "do not fit in the heap"));

    private HugeInputs() {}

    public static void main(String[] arguments) {
        for (Case input : CASES) {
            Endless text = new Endless(input);
            try {
                Steps.run(input.step, text);
                System.out.println("accepted " + input);
            } catch (AggkitException e) {
                System.out.println((text.given < EARLY ? "refused early: " : "refused late: ") + e.getMessage());
            }
        }
    }

    private static final class Endless extends InputStream {
        private final String piece;
        private byte[] pending;
        private int next;
        private long count;
        private long given;

        Endless(Case input) {
            this.piece = input.piece;
            this.pending = input.start.getBytes(UTF_8);
        }

        @Override
        public int read() {
            if (next == pending.length) {
                pending = piece.replace("#", Long.toString(count++)).getBytes(UTF_8);
                next = 0;
            }
            return ++given > GIGABYTE ? -1 : pending[next++];
        }
    }
}
