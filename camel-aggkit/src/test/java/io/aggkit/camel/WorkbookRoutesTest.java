package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.Aggkit;
import io.aggkit.AggkitException;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class WorkbookRoutesTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @Test
    void xmlBecomesAWorkbookThatTheNextStepAndAFileConsumerRead(@TempDir Path folder) throws Exception {
        String folderUri = "file:" + folder;
        routes.start(route -> {
            route.from("direct:in")
                    .to(
                            "aggkit:group?by=shop&select=sum(amount) as total&path=orders.order&outputFormat=xlsx&outputType=StreamList")
                    .to(folderUri + "?fileName=totals.xlsx&tempPrefix=.")
                    .setProperty("type", route.header(Exchange.CONTENT_TYPE))
                    .to("aggkit:distinct?outputFormat=xlsx")
                    .to("aggkit:group?select=sum(total) as total");
            route.from(folderUri + "?initialDelay=0&delay=20&noop=true")
                    .to("aggkit:distinct?sheet=1")
                    .to("mock:out");
        });
        Exchange reply = routes.send(
                "direct:in",
                "<orders><order shop='A'><amount>1</amount></order><order shop='B'><amount>2</amount></order></orders>",
                Map.of(Exchange.FILE_NAME, "a.xml"));
        assertThat(Routes.json(reply)).isEqualTo("[{'total':3}]");
        assertThat(reply.getProperty("type"))
                .isEqualTo("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet");
        assertThat(routes.awaitOnlyResult()).isEqualTo("[{'shop':'A','total':1},{'shop':'B','total':2}]");
    }

    @Test
    void aLiveGroupTakesXmlMessagesAndGivesAWorkbook() throws Exception {
        routes.start(route -> {
            route.from("direct:in").to("aggkit:group:sales");
            route.from("aggkit:group:sales?by=shop&select=sum(amount) as total&completionSize=2&completionTimeout=1h"
                            + "&store=memory&outputFormat=xlsx")
                    .to("aggkit:distinct")
                    .to("mock:out");
        });
        for (int amount : List.of(1, 2)) {
            String order = "<order shop='A'><amount currency='EUR'>" + amount + "</amount></order>";
            assertThat(routes.send("direct:in", order, Map.of(Exchange.CONTENT_TYPE, "application/xml"))
                            .getException())
                    .isNull();
        }
        assertThat(routes.awaitOnlyResult()).isEqualTo("[{'shop':'A','total':3}]");
    }

    @Test
    void aBadRowOfASheetOrADocumentIsSetAside() throws Exception {
        routes.start(route -> route.from("direct:in").to("aggkit:group?select=sum(v) as v&rejectsTo=mock:out"));
        String xml = "<r><o k='a'><v unit='kg'>1</v></o><o k='b'><v unit='kg'>much</v></o></r>";
        Object book = Aggkit.distinct().outputFormat("xlsx").apply(List.of(Map.of("v", 1), Map.of("v", "much")));
        assertThat(Routes.json(routes.send("direct:in", xml, Map.of(Exchange.FILE_NAME, "a.xml"))))
                .isEqualTo("[{'v':1}]");
        assertThat(Routes.json(routes.send("direct:in", book, Map.of(Exchange.FILE_NAME, "a.xlsx"))))
                .isEqualTo("[{'v':1}]");
        assertThat(routes.awaitOut(2).getExchanges())
                .extracting(rejected -> String.valueOf(rejected.getMessage().getBody()))
                .containsExactly("{k=b, v={unit=kg, value=much}}", "{v=much}");
    }

    /** Runs in a class loader that lacks the optional jars. */
    public static final class WithoutJars implements Supplier<List<String>> {
        @Override
        public List<String> get() {
            return List.of(
                    outcome(Aggkit.distinct().format("xml").outputFormat("csv"), "<r><o k='1'/></r>"),
                    outcome(Aggkit.distinct().format("xlsx"), new byte[8]),
                    outcome(Aggkit.distinct().outputFormat("xlsx"), List.of()));
        }

        private static String outcome(Aggkit<?> step, Object body) {
            try {
                return step.apply(body).toString();
            } catch (AggkitException e) {
                return e.getMessage();
            }
        }
    }

    @Test
    void withoutTheOptionalJarsOnlyXlsxIsRefused() throws Exception {
        List<URL> jars = new ArrayList<>();
        for (String jar : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (!jar.matches(".*(?:fastexcel|aalto|opczip|stax2).*\\.jar")) {
                jars.add(Path.of(jar).toUri().toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Supplier<?> outcomes = (Supplier<?>) loader.loadClass(WithoutJars.class.getName())
                    .getConstructor()
                    .newInstance();
            assertThat(outcomes.get())
                    .isEqualTo(List.of(
                            "k\n1\n",
                            "To read xlsx, add org.dhatim:fastexcel-reader to the classpath",
                            "To write xlsx, add org.dhatim:fastexcel to the classpath"));
        }
    }
}
