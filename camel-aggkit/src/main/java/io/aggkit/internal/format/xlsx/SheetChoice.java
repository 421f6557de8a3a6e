package io.aggkit.internal.format.xlsx;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Values;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** Which sheet of a workbook is read. */
final class SheetChoice {
    private SheetChoice() {}

    /** @param wanted a name, or else a number from 1; null for the one sheet that has data */
    static Sheet among(List<Sheet> sheets, @Nullable String wanted, Predicate<Sheet> hasData) {
        if (sheets.isEmpty()) {
            throw new AggkitException("The workbook has no sheet");
        }
        return wanted != null ? named(sheets, wanted) : sheets.size() == 1 ? sheets.get(0) : only(sheets, hasData);
    }

    private static Sheet named(List<Sheet> sheets, String wanted) {
        List<String> names = sheets.stream().map(Sheet::getName).toList();
        int place = Names.indexOf(wanted, names);
        if (place < 0 && wanted.strip().matches("[0-9]{1,9}")) {
            place = Integer.parseInt(wanted.strip()) - 1;
        }
        if (place < 0 || place >= sheets.size()) {
            throw new AggkitException("The workbook has no sheet " + Values.quote(wanted) + "."
                    + Names.suggestion(wanted, names) + " The sheets are " + listed(sheets));
        }
        return sheets.get(place);
    }

    /** A hidden sheet mostly holds the lists that a visible one looks things up in. */
    private static Sheet only(List<Sheet> sheets, Predicate<Sheet> hasData) {
        List<Sheet> filled = sheets.stream().filter(hasData).toList();
        List<Sheet> visible = filled.stream().filter(SheetChoice::isVisible).toList();
        List<Sheet> candidates = visible.isEmpty() ? filled : visible;
        if (candidates.size() > 1) {
            throw new AggkitException(
                    "The workbook has several sheets with data. Set sheet to the name or the number of one: "
                            + listed(filled));
        }
        return candidates.isEmpty() ? sheets.get(0) : candidates.get(0);
    }

    private static boolean isVisible(Sheet sheet) {
        return sheet.getVisibility() == SheetVisibility.VISIBLE;
    }

    private static String listed(List<Sheet> sheets) {
        return sheets.stream()
                .map(sheet -> Values.quote(sheet.getName()) + " (" + (sheet.getIndex() + 1)
                        + (isVisible(sheet) ? ")" : ", hidden)"))
                .collect(Collectors.joining(", "));
    }
}
