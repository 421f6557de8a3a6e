package io.aggkit.runner;

/** The command was asked for something that it cannot do. The message is for the user. */
final class UsageException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    UsageException(String message) {
        super(message);
    }
}
