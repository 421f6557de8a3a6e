package io.aggkit.internal.expr;

import io.aggkit.AggkitException;
import java.util.List;

/** A call of a function, with the checks that its arguments get before any row is read. */
public record Signature(String name, List<Expr> arguments) {
    static final int ANY = Integer.MAX_VALUE;

    public Signature arity(int least, int most) {
        if (size() < least || size() > most) {
            String range = most == least ? "" : most == ANY ? " or more" : " to " + most;
            throw new AggkitException(
                    name + " takes " + least + range + (most == 1 ? " argument" : " arguments") + ", not " + size());
        }
        return this;
    }

    List<Expr> oneOrMore() {
        return arity(1, ANY).arguments;
    }

    public int size() {
        return arguments.size();
    }

    public Expr get(int place) {
        return arguments.get(place);
    }

    public String fixedText(int place) {
        if (get(place).constant().orElse(null) instanceof String text) {
            return text;
        }
        throw notFixed(place, "a text in single quotes");
    }

    public int fixedCount(int place, int least) {
        if (get(place).constant().orElse(null) instanceof Long count && count >= least && count <= Integer.MAX_VALUE) {
            return count.intValue();
        }
        throw notFixed(place, "a whole number from " + least + " to " + Integer.MAX_VALUE);
    }

    private AggkitException notFixed(int place, String wanted) {
        return new AggkitException("Argument " + (place + 1) + " of " + name + " has to be " + wanted + ", not "
                + get(place).text());
    }
}
