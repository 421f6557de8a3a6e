package io.aggkit.runner;

import java.io.IOException;

/** Output for a reader that may leave early, as {@code head} does. */
final class Pipes {
    private Pipes() {}

    interface Printing {
        void run() throws IOException;
    }

    static void untilClosed(Printing printing) throws IOException {
        try {
            printing.run();
        } catch (IOException e) {
            // Java tells this case by its message alone.
            if (!"Broken pipe".equals(e.getMessage())) {
                throw e;
            }
        }
    }
}
