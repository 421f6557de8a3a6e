package io.aggkit.runner;

import io.aggkit.AggkitException;
import java.util.Objects;
import org.apache.camel.util.ObjectHelper;

/** Words an exception for the user. */
final class Failures {
    private Failures() {}

    static String describe(Throwable failure) {
        Throwable root = failure;
        for (Throwable cause : causesFromRoot(failure)) {
            if (cause instanceof AggkitException || cause instanceof UsageException) {
                return messageOf(cause);
            }
            if (cause instanceof OutOfMemoryError) {
                return "out of memory; give Java more, as in JAVA_OPTS=-Xmx16g";
            }
            if (cause.getCause() == null) {
                root = cause;
            }
        }
        // The outermost message says where, and the root says why.
        String where = messageOf(failure);
        String why = messageOf(root);
        return where.contains(why) ? where : where + ": " + why;
    }

    private static Iterable<Throwable> causesFromRoot(Throwable failure) {
        return ObjectHelper.createExceptionIterable(failure);
    }

    private static String messageOf(Throwable failure) {
        return Objects.requireNonNullElse(
                        failure.getMessage(), failure.getClass().getName())
                .strip();
    }
}
