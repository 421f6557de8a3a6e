package io.aggkit.internal.object;

import java.util.AbstractMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An XML element such as {@code <amount currency="EUR">5</amount>}. A column that names it means its text. */
public final class TextWithAttributes extends AbstractMap<String, @Nullable Object> {
    private final @Nullable Object text;
    private final Map<String, @Nullable Object> members;

    /** @param members the attributes, and the text too */
    public TextWithAttributes(@Nullable Object text, Map<String, @Nullable Object> members) {
        this.text = text;
        this.members = members;
    }

    /** Any other value stays as it is. */
    public static @Nullable Object textOf(@Nullable Object value) {
        return value instanceof TextWithAttributes element ? element.text : value;
    }

    @Override
    public Set<Entry<String, @Nullable Object>> entrySet() {
        return members.entrySet();
    }
}
