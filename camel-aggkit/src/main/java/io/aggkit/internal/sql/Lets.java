package io.aggkit.internal.sql;

import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Values;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names that {@code let} gives to expressions. The parser puts each expression in place of its name. */
public final class Lets {
    public static final Lets NONE = new Lets();

    /** Each use repeats the text, so a few names that use each other twice could fill the heap with it. */
    private static final int LONGEST_CANONICAL = 2000;

    private final Map<String, Let> byName = new HashMap<>();

    /** It has no equality but its identity, by which a batch remembers its values. */
    static final class Let {
        private final Node node;
        private final OptionText source;

        Let(Node node, OptionText source) {
            this.node = node;
            this.source = source;
        }

        Node node() {
            return node;
        }

        OptionText source() {
            return source;
        }

        String canonical() {
            String text = node.canonical();
            return text.length() <= LONGEST_CANONICAL
                    ? text
                    : HexFormat.of().formatHex(Digests.sha256(text.getBytes(StandardCharsets.UTF_8)));
        }
    }

    private Lets() {}

    /**
     * Reads {@code a * b as net, net / 2 as half}.
     *
     * @param replaced names that have come to mean something else
     */
    public static Lets of(String option, @Nullable String text, Limits limits, Collection<String> replaced) {
        if (text == null) {
            return NONE;
        }
        Lets lets = new Lets();
        OptionText source = new OptionText(option, text, limits);
        Set<String> seen = new HashSet<>();
        Sql.parse(source, lets, parser -> {
            parser.onItem = entry -> {
                String name = entry.alias();
                if (name == null || !seen.add(Names.loose(name))) {
                    throw source.error(
                            entry.node().start(),
                            name == null
                                    ? "It needs a name, as in: qty * price as net"
                                    : Values.quote(name) + " is named twice");
                }
                if (replaced.stream().map(Names::loose).noneMatch(Names.loose(name)::equals)) {
                    lets.byName.put(Names.loose(name), new Let(entry.node(), source));
                }
            };
            return parser.Items();
        });
        return lets;
    }

    Node.Form formOf(List<String> path) {
        Let let = byName.isEmpty() ? null : byName.get(Names.loose(path.get(0)));
        return let == null ? new Node.Field(path) : new Node.Named(path, let);
    }
}
