package io.aggkit.internal.expr;

import io.aggkit.internal.value.UnusableValue;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;

/** What {@code regexp_replace} puts in place of a match: texts, with the group that follows each but the last. */
final class Replacement {
    private final String[] texts;
    private final int[] groups;

    private Replacement(List<String> texts, List<Integer> groups) {
        this.texts = texts.toArray(String[]::new);
        this.groups = groups.stream().mapToInt(Integer::intValue).toArray();
    }

    /** @param groupCount how many groups the pattern has */
    static Replacement of(String written, int groupCount) {
        List<String> texts = new ArrayList<>();
        List<Integer> groups = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        int at = 0;
        while (at < written.length()) {
            char letter = written.charAt(at++);
            if (letter != '\\') {
                text.append(letter);
                continue;
            }
            char escaped = at < written.length() ? written.charAt(at++) : ' ';
            if (escaped == '\\') {
                text.append(escaped);
            } else if (escaped < '0' || escaped > '9') {
                throw new UnusableValue("is no replacement: a backslash takes a group's digit or another backslash");
            } else if (escaped - '0' > groupCount) {
                throw new UnusableValue("is no replacement: the regular expression has no group " + escaped);
            } else {
                texts.add(text.toString());
                groups.add(escaped - '0');
                text.setLength(0);
            }
        }
        texts.add(text.toString());
        return new Replacement(texts, groups);
    }

    long length(MatchResult match) {
        long length = texts[groups.length].length();
        for (int i = 0; i < groups.length; i++) {
            length += (long) texts[i].length() + match.end(groups[i]) - match.start(groups[i]);
        }
        return length;
    }

    void append(String searched, MatchResult match, StringBuilder result) {
        for (int i = 0; i < groups.length; i++) {
            result.append(texts[i]);
            if (match.start(groups[i]) >= 0) {
                result.append(searched, match.start(groups[i]), match.end(groups[i]));
            }
        }
        result.append(texts[groups.length]);
    }
}
