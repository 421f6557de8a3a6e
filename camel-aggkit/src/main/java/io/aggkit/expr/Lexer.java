package io.aggkit.expr;

import io.aggkit.value.AggkitException;
import io.aggkit.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words, literals and symbols of an option, and a place among them. */
final class Lexer {
    private static final Pattern TOKEN = Pattern.compile("(?<blank>[\\s\\p{Z}]++|--[^\\n]*+)"
            + "|(?<number>(?:\\d++(?:\\.\\d*+)?|\\.\\d++)(?:[eE][-+]?\\d++)?)"
            + "|(?<word>[\\p{L}_@$][\\p{L}\\p{M}\\p{N}_@$]*+)"
            + "|<=|>=|<>|!=|==|\\|\\||::|//|(?s:.)");

    enum Kind {
        WORD,
        QUOTED_NAME,
        TEXT,
        NUMBER,
        SYMBOL,
        END
    }

    /** @param text without its quotes */
    record Token(Kind kind, String text, int start, int end) {
        /** A word in lower case, or a symbol. Nothing that is quoted is a keyword. */
        String keyword() {
            return kind == Kind.WORD || kind == Kind.SYMBOL ? text.toLowerCase(Locale.ROOT) : "";
        }

        boolean is(String keyword) {
            return keyword().equals(keyword);
        }

        boolean isName() {
            return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
        }
    }

    private final Source source;
    private final List<Token> tokens = new ArrayList<>();
    private int next;

    Lexer(Source source) {
        this.source = source;
        String text = source.text();
        Matcher matcher = TOKEN.matcher(text);
        int at = 0;
        while (matcher.region(at, text.length()).lookingAt()) {
            if (text.charAt(at) == '\'' || text.charAt(at) == '"') {
                at = readQuoted(at);
                continue;
            }
            if (matcher.start("blank") < 0) {
                Kind other = matcher.start("word") >= 0 ? Kind.WORD : Kind.SYMBOL;
                tokens.add(new Token(
                        matcher.start("number") >= 0 ? Kind.NUMBER : other, matcher.group(), at, matcher.end()));
            }
            at = matcher.end();
        }
        tokens.add(new Token(Kind.END, "", at, at));
    }

    private int readQuoted(int start) {
        String text = source.text();
        String quote = text.substring(start, start + 1);
        int close = text.indexOf(quote, start + 1);
        while (close >= 0 && text.startsWith(quote, close + 1)) {
            close = text.indexOf(quote, close + 2);
        }
        if (close < 0) {
            throw source.error(start, "This " + quote + " is never closed");
        }
        String content = text.substring(start + 1, close).replace(quote + quote, quote);
        tokens.add(new Token(quote.equals("'") ? Kind.TEXT : Kind.QUOTED_NAME, content, start, close + 1));
        return close + 1;
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(next + ahead, tokens.size() - 1));
    }

    Token take() {
        Token token = peek();
        next++;
        return token;
    }

    boolean skip(String keyword) {
        boolean found = peek().is(keyword);
        next += found ? 1 : 0;
        return found;
    }

    /** Where the token that was taken last ends. */
    int taken() {
        return peek(-1).end();
    }

    AggkitException expected(String what) {
        Token found = peek();
        String problem = found.kind() == Kind.END
                ? "the text ends"
                : "found " + Values.quote(source.text().substring(found.start(), found.end()));
        return source.error(found.start(), "Expected " + what + ", but " + problem);
    }
}
