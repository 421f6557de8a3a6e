package shop;

import io.aggkit.Aggkit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.main.Main;

/** Runs each way of using the component on whichever Camel is on the classpath, and fails on a wrong result. */
public final class Lines extends RouteBuilder {
    private static final String TOTAL = "group?select=sum(amount) as total&outputFormat=json";
    private static final String LIVE = "aggkit:group:totals";
    private static final List<Map<String, Integer>> ROWS = List.of(Map.of("amount", 1), Map.of("amount", 2));

    /** By step, how many copies of a message it makes. */
    private static final Map<String, Long> COPIES = new TreeMap<>(Map.of(
            "split", 4L, "parallelSplit", 2L, "multicast", 3L, "recipientList", 2L, "loop", 3L,
            "routingSlip", 2L, "wireTap", 2L, "enrich", 2L, "seda", 2L, "redelivery", 1L));

    private final Map<Object, Object> counts = new ConcurrentHashMap<>();

    @Override
    public void configure() {
        onException(IllegalStateException.class).maximumRedeliveries(1).redeliveryDelay(0);
        from("direct:body").to("aggkit:" + TOTAL);
        from("direct:strategy").split(body(), Aggkit.parse(TOTAL).strategy()).streaming().parallelProcessing().to("log:row?level=OFF");

        from("direct:count").to(LIVE + "?by=header('step') as step&select=count(*) as n&completionManual=true");
        from(LIVE).process(group -> counts.put(group.getMessage().getBody(Map.class).get("step"), group.getMessage().getBody(Map.class).get("n")));
        from("direct:split").split(constant(ROWS)).split(constant(ROWS)).to("direct:count");
        from("direct:parallelSplit").split(constant(ROWS)).parallelProcessing().to("direct:count");
        from("direct:multicast").multicast().to("direct:count", "direct:count", LIVE);
        from("direct:recipientList").recipientList(constant("direct:count," + LIVE));
        from("direct:loop").loop(3).copy().to(LIVE);
        from("direct:routingSlip").routingSlip(constant("direct:count,direct:count"));
        from("direct:wireTap").wireTap("direct:count").to(LIVE);
        from("direct:enrich").enrich("direct:count").enrich("direct:count");
        from("direct:seda").to("seda:count?waitForTaskToComplete=Always").to(LIVE);
        from("seda:count").to(LIVE);
        from("direct:redelivery").to("direct:failsOnce");
        from("direct:failsOnce").errorHandler(noErrorHandler()).to(LIVE).filter(header("CamelRedelivered").isNull()).throwException(new IllegalStateException());

        from("seda:memory").delay(100).aggregate(constant(1), (earlier, next) -> next).completionSize(9).forceCompletionOnStop()
                .to("aggkit:list:last?store=memory&completionManual=true");
        from("aggkit:list:last").aggregate(constant(1), (earlier, next) -> next).completionSize(9).forceCompletionOnStop().to("seda:last");
        from("seda:last").process(group -> counts.put("at the stop", group.getMessage().getBody(List.class).size()));

        Aggkit.merge("both").from("direct:left", "direct:right").to("direct:count", this);
    }

    public static void main(String[] arguments) throws Exception {
        Lines routes = new Lines();
        Path store = Files.createTempDirectory(Path.of("target"), "store");
        Main main = new Main();
        main.addProperty("camel.component.aggkit.dataDirectory", store.toString());
        main.addProperty("camel.component.aggkit.kafkaProperties[ssl.key.password]", "RAW(hush)");
        main.configure().addRoutesBuilder(routes);
        main.start();
        try {
            routes.check(main.getCamelContext());
        } finally {
            main.stop();
        }
        expect(1, routes.counts.get("at the stop"));
    }

    private void check(CamelContext context) throws Exception {
        expect(true, context.getVersion().startsWith(System.getProperty("line")));
        ProducerTemplate sender = context.createProducerTemplate();
        expect("[{\"total\":3}]", sender.requestBody("direct:body", ROWS));
        expect("[{\"total\":3}]", sender.requestBody("direct:strategy", ROWS));
        Map<String, Long> expected = new TreeMap<>(COPIES);
        expected.put("left", 1L);
        expected.put("right", 1L);
        for (int pass = 0; pass < 2; pass++) {
            for (String step : expected.keySet()) {
                sender.sendBodyAndHeaders("direct:" + step, ROWS.get(0), Map.of("step", step, "AggkitMessageId", step));
            }
        }
        // The wire tap's copy goes on by itself.
        for (int calm = 0; calm < 20; calm = context.getInflightRepository().size() == 0 ? calm + 1 : 0) {
            Thread.sleep(25);
        }
        sender.sendBody("aggkit:flush:totals", null);
        expect(expected, new TreeMap<>(counts));
        sender.sendBody("seda:memory", "one row");
    }

    private static void expect(Object expected, Object found) {
        if (!expected.equals(found)) {
            throw new AssertionError("Expected " + expected + ", but found " + found);
        }
    }
}
