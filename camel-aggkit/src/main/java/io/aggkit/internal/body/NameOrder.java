package io.aggkit.internal.body;

import java.math.BigInteger;

/** Orders paths folder by folder, with runs of digits by their value: {@code day-2} comes before {@code day-10}. */
final class NameOrder {
    private NameOrder() {}

    static int compare(String one, String other) {
        int at = 0;
        int otherAt = 0;
        while (at < one.length() && otherAt < other.length()) {
            int end = endOfDigits(one, at);
            int otherEnd = endOfDigits(other, otherAt);
            boolean numbers = end > at && otherEnd > otherAt;
            int order = numbers
                    ? new BigInteger(one.substring(at, end))
                            .compareTo(new BigInteger(other.substring(otherAt, otherEnd)))
                    : weight(one.charAt(at)) - weight(other.charAt(otherAt));
            if (order != 0) {
                return order;
            }
            at = numbers ? end : at + 1;
            otherAt = numbers ? otherEnd : otherAt + 1;
        }
        int longer = (one.length() - at) - (other.length() - otherAt);
        return longer != 0 ? longer : one.compareTo(other);
    }

    private static int endOfDigits(String text, int from) {
        int end = from;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end;
    }

    private static int weight(char letter) {
        return letter == '/' ? -1 : letter;
    }
}
