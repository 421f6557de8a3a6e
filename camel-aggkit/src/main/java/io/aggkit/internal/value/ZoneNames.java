package io.aggkit.internal.value;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names of time zones: regions, and short names, each as the fixed offset that it stands for. */
public final class ZoneNames {
    private static final Map<String, ZoneOffset> OFFSETS = new HashMap<>();

    /** Each of these has several meanings. */
    private static final Set<String> AMBIGUOUS = Set.of("IST", "CST", "BST", "AST", "GST", "AMT");

    static {
        define("-10", "HST");
        define("-09", "AKST");
        define("-08", "PST", "AKDT");
        define("-07", "PDT", "MST");
        define("-06", "MDT");
        define("-05", "CDT", "EST");
        define("-04", "EDT");
        define("-03", "ADT", "BRT", "ART");
        define("Z", "UTC", "UT", "GMT", "WET");
        define("+01", "CET", "MEZ", "WEST", "WAT");
        define("+02", "CEST", "MESZ", "EET", "SAST", "CAT");
        define("+03", "EEST", "MSK", "EAT", "IDT");
        define("+05", "PKT");
        define("+07", "WIB", "ICT");
        define("+08", "HKT", "SGT", "AWST");
        define("+09", "JST", "KST");
        define("+09:30", "ACST");
        define("+10", "AEST");
        define("+10:30", "ACDT");
        define("+11", "AEDT");
        define("+12", "NZST");
        define("+13", "NZDT");
    }

    private ZoneNames() {}

    private static void define(String offset, String... names) {
        Stream.of(names).forEach(name -> OFFSETS.put(name, ZoneOffset.of(offset)));
    }

    /** A region such as Europe/Berlin in any letter case, or an offset; else null. */
    public static @Nullable ZoneId find(String name) {
        String bare = name.strip();
        try {
            return ZoneId.of(Regions.BY_LOWER_CASE.getOrDefault(bare.toLowerCase(Locale.ROOT), bare));
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** Loaded only when a zone is looked for. */
    private static final class Regions {
        static final Map<String, String> BY_LOWER_CASE = ZoneId.getAvailableZoneIds().stream()
                .collect(Collectors.toMap(name -> name.toLowerCase(Locale.ROOT), name -> name, (first, next) -> first));
    }

    public static boolean isOne(String name) {
        return OFFSETS.containsKey(name) || AMBIGUOUS.contains(name);
    }

    /** @throws UnusableValue unless the name has one meaning, or the step's zone has it */
    public static ZoneOffset offsetOf(String name, LocalDateTime time, ZoneId own) {
        ZoneOffset fixed = OFFSETS.get(name);
        if (fixed != null) {
            return fixed;
        }
        TimeZone zone = TimeZone.getTimeZone(own);
        ZoneOffset standard = own.getRules().getStandardOffset(time.atZone(own).toInstant());
        if (name.equals(zone.getDisplayName(false, TimeZone.SHORT, Locale.US))) {
            return standard;
        }
        if (zone.useDaylightTime() && name.equals(zone.getDisplayName(true, TimeZone.SHORT, Locale.US))) {
            return ZoneOffset.ofTotalSeconds(
                    standard.getTotalSeconds() + (int) TimeUnit.MILLISECONDS.toSeconds(zone.getDSTSavings()));
        }
        throw UnusableValue.ambiguous("has a zone's name with no single meaning. Set timeZone to a zone that has "
                + name + ", such as Asia/Kolkata for IST, America/Chicago for CST or Europe/London for BST");
    }
}
