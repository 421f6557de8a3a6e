package io.aggkit.internal.live.kafka;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Values;
import java.util.regex.Pattern;

/** The topics and consumer groups of one name. */
record Topics(String name) {
    private static final Pattern LEGAL = Pattern.compile("[A-Za-z0-9._-]{1,100}");

    Topics {
        if (!LEGAL.matcher(name).matches()) {
            throw new AggkitException(
                    "With engine=kafka the name is part of topic names, so it takes up to 100 letters, digits,"
                            + " dots, hyphens and underscores, not " + Values.quote(name));
        }
    }

    String application() {
        return "aggkit-" + name;
    }

    String deliveryGroup() {
        return application() + ".delivery";
    }

    String rejectedGroup() {
        return application() + ".rejected";
    }

    /** It has no members: its offsets are where the last flush was. */
    String flushedGroup() {
        return application() + ".flushed";
    }

    String rows() {
        return application() + ".rows";
    }

    String groups() {
        return application() + ".groups";
    }

    String rejected() {
        return application() + ".rejected";
    }

    String answers() {
        return application() + ".answers";
    }

    String definition() {
        return application() + ".definition";
    }
}
