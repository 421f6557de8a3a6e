package shop;

import java.util.List;
import java.util.Map;
import org.apache.camel.ConsumerTemplate;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.main.Main;

/** Merges two streams of orders, and prints the total of what arrives. */
public final class Shop {
    private static final long PATIENCE_MILLIS = 60_000;

    public static void main(String[] arguments) throws Exception {
        Main main = new Main();
        main.start();
        try (ProducerTemplate sender = main.getCamelContext().createProducerTemplate();
                ConsumerTemplate receiver = main.getCamelContext().createConsumerTemplate()) {
            sender.sendBody("aggkit:stream:web?id=shop&type='Sold'", Map.of("shop", "north", "amount", 0.1));
            sender.sendBody("aggkit:stream:till?id=shop&type='Sold'", Map.of("shop", "north", "amount", 0.2));
            List<Object> merged = List.of(
                    receiver.receiveBody("seda:merged", PATIENCE_MILLIS),
                    receiver.receiveBody("seda:merged", PATIENCE_MILLIS));
            System.out.print(sender.requestBody(
                    "aggkit:group?by=shop&select=sum(amount) as total&outputFormat=csv", merged, String.class));
        } finally {
            main.stop();
        }
    }
}
