package io.aggkit.internal.format.xml;

import io.aggkit.internal.input.Input;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.sql.Sql;
import io.aggkit.internal.value.Names;
import java.util.List;

/**
 * What a definition reads within an element, by loose names with dots between them. The empty name is the element itself.
 *
 * @param lists those that {@code unnest} takes
 */
record XmlUse(List<String> columns, List<String> lists) {
    static XmlUse ofRow(Plan plan) {
        List<Sql.Unnested> unnested = plan.unnested();
        return new XmlUse(
                plan.projection().inputs().stream()
                        .filter(Input.Field.class::isInstance)
                        .map(field -> inRow(((Input.Field) field).name(), unnested))
                        .toList(),
                unnested.stream()
                        .map(list -> inRow(String.join(".", list.path()), unnested))
                        .toList());
    }

    /** Puts the names of the lists in place of the aliases of their items. */
    private static String inRow(String column, List<Sql.Unnested> unnested) {
        String name = Names.loose(column);
        for (int list = unnested.size() - 1; list >= 0; list--) {
            String item = Names.loose(String.join(".", unnested.get(list).path()));
            if (isWithin(name, item)) {
                name = Names.loose(unnested.get(list).list().text()) + name.substring(item.length());
            }
        }
        return name;
    }

    private static boolean isWithin(String name, String member) {
        return name.equals(member) || name.startsWith(member + ".");
    }

    XmlUse within(String member) {
        String loose = Names.loose(member);
        return new XmlUse(within(columns, loose), within(lists, loose));
    }

    private static List<String> within(List<String> names, String member) {
        return names.stream()
                .filter(name -> isWithin(name, member))
                .map(name -> name.substring(Math.min(name.length(), member.length() + 1)))
                .toList();
    }

    boolean isUsed() {
        return !columns.isEmpty();
    }

    boolean isUnnested() {
        return lists.contains("");
    }

    /** Whether a column in use takes the element for a single one, and would find nothing in a list of them. */
    boolean isReadAsOne() {
        return columns.stream().anyMatch(name -> !name.matches("(?:c[1-9][0-9]*(?:\\..*)?)?"));
    }
}
