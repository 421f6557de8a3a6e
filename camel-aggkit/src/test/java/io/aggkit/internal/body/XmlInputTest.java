package io.aggkit.internal.body;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.AggkitException;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Envelope;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.io.input.InfiniteCircularInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XmlInputTest {
    private static final String ORDERS = """
            <orders>
              <order shop="A"><amount>1</amount></order>
              <order shop="B"><amount>2.5</amount></order>
              <order shop="A"><amount>3</amount></order>
            </orders>""";
    private static final String TOTALS = "group?by=shop&select=sum(amount) as total&format=xml";
    private static final String EXPECTED = "[{'shop':'A','total':4},{'shop':'B','total':2.5}]";
    private static final String ROWS = "distinct?format=xml&path=r.o";

    private static String rows(String elements) {
        return Steps.json(ROWS, "<r>" + elements + "</r>");
    }

    private static void assertRefused(String step, Object body, String... words) {
        assertThatThrownBy(() -> Steps.run(step, body))
                .isInstanceOf(AggkitException.class)
                .hasMessageContainingAll(words);
    }

    private static InputStream endless(String start, String repeated) {
        return new SequenceInputStream(
                new ByteArrayInputStream(start.getBytes(UTF_8)),
                new InfiniteCircularInputStream(repeated.getBytes(UTF_8)));
    }

    @Test
    void attributesAndChildrenAreColumns() {
        for (String path : List.of("&path=orders.order", "&path=/Orders/Order", "&path=x:orders.x:order", "")) {
            assertThat(Steps.json(TOTALS + path, ORDERS)).isEqualTo(EXPECTED);
        }
        assertThat(rows("<o a='1'><c><d>x</d></c><l>1</l><e/><l>2</l><l/></o><o>5</o><o/>"))
                .isEqualTo("[{'a':'1','c':{'d':'x'},'l':['1','2',null],'e':null},{'value':'5'},{}]");
        assertThat(
                        Steps.json(
                                "group?by=customer.city as city&select=count(*) as count&format=xml&path=r.day.o",
                                "<r><head/><day><o><customer city='Graz'/></o></day><day><o><customer><city>Graz</city></customer></o></day></r>"))
                .isEqualTo("[{'city':'Graz','count':2}]");
    }

    @Test
    void textIsTrimmedExceptInCdata() {
        assertThat(rows("<o><a>\n x &amp;<!-- c --> y&#33; </a><b>\n <![CDATA[ <b> ]]>\n</b><c>one <i>two</i></c></o>"))
                .isEqualTo("[{'a':'x & y!','b':' <b> ','c':{'i':'two','value':'one'}}]");
    }

    @Test
    void textBesideAttributesIsWhatItsElementsNameMeans() {
        String xml = "<r><o><p><amount currency='EUR'>5</amount></p></o><o><p><amount>2</amount></p></o></r>";
        assertThat(Steps.json(
                        "group?by=p.amount.currency as c&select=sum(p.amount) as a, sum(p.amount.value) as b&format=xml",
                        xml))
                .isEqualTo("[{'c':'EUR','a':5,'b':5},{'c':null,'a':2,'b':2}]");
        assertThat(Steps.json("group?select=sum(p.amount) as a", Steps.run(ROWS, xml)))
                .isEqualTo("[{'a':7}]");
        assertThat(Steps.json(ROWS + "&where=p.amount > 3", xml))
                .isEqualTo("[{'p':{'amount':{'currency':'EUR','value':'5'}}}]");
    }

    @Test
    void namespacesCountOnlyWhereNamesClash() {
        String xml =
                "<n:r xmlns:n='urn:n' xmlns='urn:n' xmlns:g='urn:g' xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'>"
                        + "<n:o g:k='1'><n:l>1</n:l><l>2</l><id>3</id><g:id>4</g:id><gone xsi:nil='true'/></n:o></n:r>";
        assertThat(Steps.json(ROWS, xml)).isEqualTo("[{'k':'1','l':['1','2'],'id':'3','g:id':'4','gone':null}]");
        assertRefused(ROWS + "&by=id", xml, "'id' twice", "\"<id>\" or \"<g:id>\"");
        assertThat(Steps.json("group?select=sum(\"<g:id>\") as s&format=xml&path=r.o", xml))
                .isEqualTo("[{'s':4}]");
    }

    @Test
    void aClashOfAnAttributeAndAChildLosesNeither() {
        String xml = "<r><o id='1'><id>20</id></o><o id='2'/></r>";
        assertThat(Steps.json(ROWS, xml)).isEqualTo("[{'@id':'1','id':'20'},{'id':'2'}]");
        assertRefused("group?select=sum(id)&format=xml", xml, "line 1", "\"@id\" or \"<id>\"");
        assertThat(Steps.json("group?select=sum(\"@id\") as a, sum(\"<id>\") as b&format=xml", xml))
                .isEqualTo("[{'a':3,'b':20}]");
        assertThat(rows("<o value='1'>2</o>")).isEqualTo("[{'@value':'1','#text':'2'}]");
    }

    @Test
    void aColumnWithinRepeatedChildrenIsNotPassedOver() {
        String xml = "<r><o><line qty='1'/></o>\n<o><line qty='2'/><line qty='3'/></o></r>";
        assertRefused("group?select=sum(line.qty)&format=xml", xml, "line 2", "several of 'line'");
        assertThat(Steps.json("group?select=sum(qty) as q&format=xml&path=r.o.line", xml))
                .isEqualTo("[{'q':6}]");
    }

    @Test
    void unnestTakesOneChildAsItTakesSeveral() {
        String xml = "<r><o><line sku='a'><price c='EUR'>1</price></line><tag k='x'>10</tag></o><o/>"
                + "<o><line sku='a'><price>2</price></line><line sku='b'><price c='EUR'>4</price></line>"
                + "<tag k='x'>20</tag><tag k='y'>40</tag></o></r>";
        for (String step : List.of(
                "unnest=line&by=line.sku as k&select=sum(line.price) as s",
                "unnest=line as l&by=l.sku as k&select=sum(l.price) as s")) {
            assertThat(Steps.json("group?format=xml&" + step, xml))
                    .isEqualTo("[{'k':'a','s':3},{'k':null,'s':null},{'k':'b','s':4}]");
        }
        assertThat(Steps.json("group?format=xml&unnest=tag&by=tag.k as k&select=sum(tag) as s", xml))
                .isEqualTo("[{'k':'x','s':30},{'k':null,'s':null},{'k':'y','s':40}]");
        String twice = xml.replace("<price>2</price>", "<price c='EUR'/><price c='USD'/>");
        assertRefused("group?format=xml&unnest=line as l&by=l.price.c", twice, "several of 'price'");
    }

    @Test
    void withoutAPathTheRowsHaveToBeEvident() {
        String count = "group?select=count(*) as n&format=xml";
        assertThat(Steps.json(count, "<r><o a='1'/></r>")).isEqualTo("[{'n':1}]");
        assertThat(Steps.json(count, "<r/>")).isEqualTo("[{'n':0}]");
        assertThat(Steps.json(count, " \n")).isEqualTo("[{'n':0}]");
        assertRefused(count, "<export>" + ORDERS + "</export>", "Set path", "'export.orders.order'");
        assertRefused(count, "<r><head a='1'/><o a='1'/><o a='2'/></r>", "Set path", "'r.head', 'r.o'");
        assertRefused(count, "<order><shop>A</shop></order>", "Set path", "'order'");
        assertRefused(count, "<order shop='A'/>", "Set path", "'order'");
        assertRefused(count, "<r>" + "<o a='1'/>\n".repeat(30_000) + "<sum/></r>", "line 30001", "r.sum", "Set path");
    }

    @Test
    void aPathThatMatchesNothingIsAnErrorUnlessItsParentIsEmpty() {
        assertRefused(
                TOTALS + "&path=orders.ordre",
                ORDERS,
                "no element at path=orders.ordre",
                "Did you mean 'orders.order'?");
        assertRefused(TOTALS + "&path=order", ORDERS, "Did you mean 'orders.order'?");
        assertRefused(TOTALS + "&path=orders.order", "<error/>", "It has 'error'");
        assertRefused(TOTALS + "&path=orders.order", "<orders>out of service</orders>", "no element");
        assertThat(Steps.json(TOTALS + "&path=e.orders.order", "<e><head/><orders>\n</orders></e>"))
                .isEqualTo("[]");
    }

    @Test
    void faultsNameTheirLine() {
        assertRefused(TOTALS, ORDERS.replace("2.5", "much"), "row 2 (line 3)", "'much' is not a number");
        assertRefused(TOTALS, ORDERS.replace("2.5</amount>", "2.5"), "broken at line 3");
        assertRefused(TOTALS + "&path=orders.order", ORDERS.replace("</orders>", ""), "broken at line 5");
        assertRefused(TOTALS + "&path=orders.order", ORDERS + ORDERS, "broken at line 5");
        assertRefused(ROWS, "<r><x:o/></r>", "The prefix x has no namespace");
        assertRefused(TOTALS.replace("amount", "amuont"), ORDERS, "Did you mean 'amount'?");
    }

    @Test
    void theDeclaredEncodingIsRead() {
        String xml = "<?xml version='1.0' encoding='%s'?><r><o k='\u00fc'/></r>";
        assertThat(List.of(
                        Steps.json(ROWS, xml.formatted("ISO-8859-1").getBytes(ISO_8859_1)),
                        Steps.json(ROWS, xml.formatted("ISO-8859-1")),
                        Steps.json(ROWS, xml.formatted("UTF-16").getBytes(UTF_16)),
                        Steps.json(ROWS, xml.formatted("UTF-16").getBytes(UTF_16LE)),
                        Steps.json(ROWS, xml.formatted("utf-16").getBytes(UTF_8)),
                        Steps.json(
                                ROWS + "&charset=ISO-8859-1",
                                xml.formatted("UTF-8").getBytes(ISO_8859_1))))
                .containsOnly("[{'k':'\u00fc'}]");
        assertRefused(ROWS, xml.formatted("UTF-8").getBytes(ISO_8859_1), "Set charset");
        assertRefused(ROWS, xml.formatted("Klingon").getBytes(UTF_8), "no charset 'Klingon'");
    }

    @Test
    void noDtdAndNoEntityIsRead(@TempDir Path folder) throws IOException {
        Path dtd = Files.writeString(folder.resolve("a.dtd"), "<!ENTITY e 'read'><!ATTLIST o more CDATA 'read'>");
        for (String doctype : List.of(
                "<!DOCTYPE r SYSTEM '" + dtd.toUri() + "'>",
                "<!DOCTYPE r [<!ENTITY % p SYSTEM '" + dtd.toUri() + "'> %p;]>",
                "<!DOCTYPE r [<!ENTITY e SYSTEM '" + dtd.toUri() + "'>]>",
                "<?xml version='1.0'?><!-- <r> --><!DOCTYPE r [<!-- it's --><!ENTITY e ']>'>]>")) {
            assertThat(Steps.json(ROWS, doctype + "<r><o k='1'/></r>")).isEqualTo("[{'k':'1'}]");
            assertRefused(ROWS, doctype + "\n<r><o>&e;</o></r>", "line 2", "No DTD is read");
            assertRefused(ROWS, doctype + "\n<r><o k='&e;'/></r>", "line 2", "No DTD is read");
        }
        assertRefused(ROWS, "<!DOCTYPE r [<!ENTITY e 'x", "DOCTYPE");
        assertRefused(ROWS, " ".repeat(300_000) + "<!DOCTYPE r><r/>", "DOCTYPE");
    }

    @Test
    void endlessInputIsRefusedAtALimit() {
        assertRefused(ROWS, endless("<r>\n<o>", "<a>"), "line 2", "maxNesting=200");
        assertRefused(ROWS, endless("<r>", "<a>"), "maxNesting=200");
        assertRefused(ROWS + "&maxCellSize=50", endless("<r><o><a>", "text"), "maxCellSize=50");
        for (String start : List.of("<r><o k='", "<r><!--", "<r><o><![CDATA[")) {
            assertRefused(ROWS + "&maxRecordSize=1000", endless(start, "text"), "maxRecordSize=1000");
        }
        assertRefused(ROWS + "&maxRecordSize=1000", endless("<r><o>", "<a/>"), "maxRecordSize=1000");
        assertRefused(ROWS + "&maxCellSize=2", "<r><o k='abc'/></r>", "maxCellSize=2");
        assertRefused(ROWS + "&maxColumns=2", "<r><o k='1'><a/><b/></o></r>", "maxColumns=2");
        assertRefused(ROWS + "&maxColumns=2", "<r><o a='1' b='1' c='1'/></r>", "maxColumns=2");
    }

    @Test
    void rowsComeBeforeTheDocumentEnds() {
        Iterator<?> lists =
                (Iterator<?>) Steps.run("list?size=2&format=xml&outputType=StreamList", endless("<r>", "<o k='1'/>"));
        assertThat(lists.next()).isEqualTo(Collections.nCopies(2, Map.of("k", "1")));
    }

    private static String totalsOf(String name, String contentType, Object body) {
        return Steps.pipeline("group?select=sum(amount) as total", Parallelism.of(1))
                .process(new Body(body, Envelope.NONE, name, contentType, null))
                .toString();
    }

    @Test
    void theNameOrTheContentTypeTellsXml() {
        assertThat(List.of(
                        totalsOf("a.XML", null, ORDERS),
                        totalsOf(null, "text/xml; charset=UTF-8", ORDERS),
                        totalsOf(null, "application/atom+xml", ORDERS),
                        totalsOf("export.zip", null, Workbooks.zip(Map.of("a.xml", ORDERS))),
                        totalsOf("converted.xml", "application/json", "[{\"amount\": 6.5}]")))
                .containsOnly("[{total=6.5}]");
    }

    @Test
    void aMessageIsOneRow() {
        byte[] latin = "<?xml version='1.0' encoding='ISO-8859-1'?><order shop='\u00fc'><amount>2</amount></order>"
                .getBytes(ISO_8859_1);
        assertThat(Steps.json(TOTALS, List.of("<order shop='\u00fc'><amount>1</amount></order>", latin)))
                .isEqualTo("[{'shop':'\u00fc','total':3}]");
        assertThat(Steps.json(TOTALS + "&path=e.order", List.of("<e><order shop='A'><amount>1</amount></order></e>")))
                .isEqualTo("[{'shop':'A','total':1}]");
        assertRefused(TOTALS + "&path=orders.order", List.of(ORDERS), "not one row");
    }

    /** Writes an element with random content, and gives the value that it stands for. */
    private static Object element(String name, int depth, Random random, StringBuilder xml) {
        if (depth > 0 && (depth > 2 || random.nextBoolean())) {
            String text = "t<&" + random.nextInt(100);
            String spelled = random.nextBoolean() ? "<![CDATA[" + text + "]]>" : text.replace("<&", "&lt;&#38;");
            xml.append("<" + name + "> " + spelled + "\n</" + name + ">");
            return text;
        }
        Map<String, Object> members = new LinkedHashMap<>(Map.of("at", String.valueOf(xml.length())));
        xml.append("<" + name + " at='" + members.get("at") + "'>");
        for (String child : List.of("a", "b")) {
            List<Object> values = new ArrayList<>();
            for (int count = random.nextInt(3); count > 0; count--) {
                values.add(element(child, depth + 1, random, xml.append("\n  ")));
            }
            if (!values.isEmpty()) {
                members.put(child, values.size() == 1 ? values.get(0) : values);
            }
        }
        xml.append("</" + name + ">");
        return members;
    }

    @Test
    void generatedDocumentsAreReadAsTheyWereWritten() {
        Random random = new Random(4);
        StringBuilder xml = new StringBuilder("<r>");
        List<Object> rows = new ArrayList<>();
        while (rows.size() < 1500) {
            rows.add(element("o", 0, random, xml));
        }
        assertThat(Steps.run("distinct?by=at&format=xml", xml + "</r>")).isEqualTo(rows);
    }
}
