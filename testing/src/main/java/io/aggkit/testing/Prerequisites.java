package io.aggkit.testing;

import org.junit.jupiter.api.Assumptions;

/** What a test needs from the machine. */
public final class Prerequisites {
    private Prerequisites() {}

    /** Skips the test and says what to install. With {@code CI=true} it fails the test instead. */
    @SuppressWarnings("TypeParameterUnusedInFormals") // It never returns, so it can stand for any value.
    public static <T> T missing(String advice) {
        if (Boolean.parseBoolean(System.getenv("CI"))) {
            throw new IllegalStateException(advice + " (With CI=true no test is skipped.)");
        }
        System.err.println("Skipped: " + advice);
        return Assumptions.abort(advice);
    }
}
