package io.aggkit.internal.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Builds a workbook part by part, so that a test says what is stored and no library stands on both sides. */
final class Workbooks {
    private static final String MAIN = " xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'";
    private static final String TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.";

    private final Map<String, String> parts = new LinkedHashMap<>();
    private final List<String> texts = new ArrayList<>();
    private final StringBuilder sheets = new StringBuilder();
    private final StringBuilder links = new StringBuilder();
    private final StringBuilder formats = new StringBuilder();
    private final StringBuilder styles = new StringBuilder("<xf numFmtId='0'/>");
    private int styleCount = 1;
    private String settings = "";

    /** A cell as it is stored. */
    record Stored(String attributes, String content) {}

    static byte[] of(Object[]... rows) {
        return new Workbooks().sheet("Data", rows).bytes();
    }

    static Object[] row(Object... cells) {
        return cells;
    }

    static Stored number(String stored) {
        return new Stored("", "<v>" + stored + "</v>");
    }

    /** @param format a built-in one by its number, or a code */
    Stored number(String stored, Object format) {
        int id = format instanceof Integer builtIn ? builtIn : 200 + styleCount;
        if (format instanceof String code) {
            formats.append("<numFmt numFmtId='" + id + "' formatCode='" + code + "'/>");
        }
        styles.append("<xf numFmtId='" + id + "'/>");
        return new Stored("s='" + styleCount++ + "'", "<v>" + stored + "</v>");
    }

    Workbooks with(String element) {
        settings += element;
        return this;
    }

    Workbooks sheet(String name, Object[]... rows) {
        return sheet(name, "visible", rows);
    }

    Workbooks sheet(String name, String state, Object[]... rows) {
        int id = parts.size() + 1;
        StringBuilder xml = new StringBuilder("<worksheet" + MAIN + "><sheetData>");
        for (int row = 0; row < rows.length; row++) {
            xml.append(rows[row].length == 0 ? "" : "<row r='" + (row + 1) + "'>");
            for (int place = 0; place < rows[row].length; place++) {
                if (rows[row][place] != null) {
                    Stored cell = stored(rows[row][place]);
                    xml.append("<c r='" + (char) ('A' + place) + (row + 1) + "' " + cell.attributes + ">" + cell.content
                            + "</c>");
                }
            }
            xml.append(rows[row].length == 0 ? "" : "</row>");
        }
        parts.put("xl/worksheets/sheet" + id + ".xml", xml + "</sheetData></worksheet>");
        sheets.append("<sheet name='" + name + "' state='" + state + "' sheetId='" + id + "' r:id='r" + id + "'/>");
        links.append("<Relationship Id='r" + id + "' Target='worksheets/sheet" + id + ".xml'/>");
        return this;
    }

    private Stored stored(Object value) {
        if (value instanceof String text) {
            texts.add("<si><t>" + text.replace("&", "&amp;").replace("<", "&lt;") + "</t></si>");
            return new Stored("t='s'", "<v>" + (texts.size() - 1) + "</v>");
        }
        if (value instanceof Boolean truth) {
            return new Stored("t='b'", truth ? "<v>1</v>" : "<v>0</v>");
        }
        return value instanceof Stored cell ? cell : number(value.toString());
    }

    Map<String, String> parts() {
        Map<String, String> all = new LinkedHashMap<>();
        all.put(
                "[Content_Types].xml",
                "<Types><Override PartName='/xl/workbook.xml' ContentType='" + TYPE + "sheet.main+xml'/>"
                        + "<Override PartName='/xl/sharedStrings.xml' ContentType='" + TYPE + "sharedStrings+xml'/>"
                        + "<Override PartName='/xl/styles.xml' ContentType='" + TYPE + "styles+xml'/></Types>");
        all.put(
                "xl/workbook.xml",
                "<workbook" + MAIN + " xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'>"
                        + settings + "<sheets>" + sheets + "</sheets></workbook>");
        all.put("xl/_rels/workbook.xml.rels", "<Relationships>" + links + "</Relationships>");
        all.putAll(parts);
        all.put("xl/sharedStrings.xml", "<sst" + MAIN + ">" + String.join("", texts) + "</sst>");
        all.put(
                "xl/styles.xml",
                "<styleSheet" + MAIN + "><numFmts>" + formats + "</numFmts><cellXfs>" + styles
                        + "</cellXfs></styleSheet>");
        return all;
    }

    byte[] bytes() {
        return zip(parts());
    }

    /** @param files each a text or bytes */
    static byte[] zip(Map<String, ?> files) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, ?> file : files.entrySet()) {
                zip.putNextEntry(new ZipEntry(file.getKey()));
                zip.write(
                        file.getValue() instanceof byte[] raw
                                ? raw
                                : file.getValue().toString().getBytes(UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static String part(Object workbook, String name) throws IOException {
        try (var zip = ZipFile.builder().setByteArray((byte[]) workbook).get()) {
            return new String(zip.getInputStream(zip.getEntry(name)).readAllBytes(), UTF_8);
        }
    }
}
