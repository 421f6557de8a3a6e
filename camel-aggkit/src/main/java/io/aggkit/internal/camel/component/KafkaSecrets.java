package io.aggkit.internal.camel.component;

import io.aggkit.AggkitException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.camel.CamelContext;
import org.apache.camel.ExtendedCamelContext;

/** Camel Main logs each option unless it knows what follows the last dot as a secret, and a bracket hides that. */
public final class KafkaSecrets {
    /** How the names of Kafka's secret settings end in {@code kafkaProperties[name]}. */
    private static final String ENDINGS = "config],password],passphrase],secret],key],chain],certificates]";

    private static final String RAW = "RAW(";

    private KafkaSecrets() {}

    /** Camel 4.14 cannot be taught more secrets, so there one that would be logged is refused before it is. */
    public static void keepOutOfLog(CamelContext context) {
        ExtendedCamelContext extension = context.getCamelContextExtension();
        try {
            String known = extension.getAdditionalSensitiveKeywords();
            if (known == null || !known.contains(ENDINGS)) {
                extension.setAdditionalSensitiveKeywords(known == null ? ENDINGS : known + "," + ENDINGS);
            }
        } catch (NoSuchMethodError e) {
            String secret = "(?i)camel\\.component\\..*\\.kafka-?Properties\\[.*\\.(" + ENDINGS.replace(',', '|') + ")";
            for (Properties options :
                    List.of(context.getPropertiesComponent().loadProperties(), System.getProperties())) {
                for (String name : options.stringPropertyNames()) {
                    if (name.matches(secret) && !options.getProperty(name).startsWith(RAW)) {
                        throw new AggkitException("Camel " + context.getVersion() + " would log " + name
                                + ". Write its value in RAW(...)");
                    }
                }
            }
        }
    }

    /** The settings without {@code RAW(...)} around their values. */
    public static Map<String, Object> unwrapped(Map<String, Object> settings) {
        Map<String, Object> plain = new HashMap<>(settings);
        plain.replaceAll((name, value) -> value instanceof String text && text.startsWith(RAW) && text.endsWith(")")
                ? text.substring(RAW.length(), text.length() - 1)
                : value);
        return plain;
    }
}
