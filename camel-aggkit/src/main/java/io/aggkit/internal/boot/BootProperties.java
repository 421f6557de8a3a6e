package io.aggkit.internal.boot;

import io.aggkit.AggkitException;
import io.aggkit.camel.AggkitComponent;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.core.convert.support.GenericConversionService;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Binds {@code camel.component.aggkit.*}. A property that binds to nothing stops the start. */
record BootProperties(Environment environment, BeanFactory beans) {
    private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("camel.component.aggkit");
    /** The second is how Boot lists a variable with {@code KAFKA_PROPERTIES}. */
    private static final List<ConfigurationPropertyName> KAFKA =
            List.of(PREFIX.append("kafka-properties"), PREFIX.append("kafka.properties"));

    void bind(AggkitComponent component) {
        GenericConversionService references = new GenericConversionService();
        references.addConverter(String.class, DataSource.class, text -> bean(text, DataSource.class));
        references.addConverter(String.class, Clock.class, text -> bean(text, Clock.class));
        Iterable<ConfigurationPropertySource> sources = ConfigurationPropertySources.get(environment);
        Binder binder = new Binder(
                sources,
                new PropertySourcesPlaceholdersResolver(environment),
                List.of(references, ApplicationConversionService.getSharedInstance()),
                null,
                null,
                null);
        binder.bind(
                PREFIX,
                Bindable.ofInstance(component),
                new NoUnboundElementsBindHandler(BindHandler.DEFAULT, source -> !areVariables(source)));
        // Into a map of objects, Boot would put a nested map for each dot in a key.
        Map<String, Object> kafka = new HashMap<>();
        for (ConfigurationPropertyName name : KAFKA) {
            binder.bind(name, Bindable.mapOf(String.class, String.class)).ifBound(kafka::putAll);
        }
        component.setKafkaProperties(kafka);
        for (ConfigurationPropertySource source : sources) {
            if (areVariables(source) && source instanceof IterableConfigurationPropertySource variables) {
                variables.stream().filter(PREFIX::isAncestorOf).forEach(BootProperties::requireKnown);
            }
        }
    }

    private static boolean areVariables(ConfigurationPropertySource source) {
        return source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
    }

    /** Boot binds {@code DATA_SOURCE} too, but lists it as {@code data.source}, and so would take it for unbound. */
    private static void requireKnown(ConfigurationPropertyName variable) {
        String name = variable.subName(PREFIX.getNumberOfElements()).toString();
        boolean isKnown = name.matches("kafka\\.?properties\\..+")
                || Stream.of(BeanUtils.getPropertyDescriptors(AggkitComponent.class))
                        .filter(option -> option.getWriteMethod() != null)
                        .flatMap(option ->
                                Stream.of(option.getName(), option.getName().replaceAll("[A-Z]", ".$0")))
                        .anyMatch(name::equalsIgnoreCase);
        if (!isKnown) {
            throw new AggkitException("The environment variable "
                    + variable.toString().toUpperCase(Locale.ROOT).replace('.', '_')
                    + " names no option of the aggkit component");
        }
    }

    /** By a reference as Camel spells them, or by its bare name. */
    private <T> T bean(String reference, Class<T> type) {
        String name = reference.strip().replaceFirst("^#(bean:)?", "");
        if (name.isEmpty()) {
            throw new AggkitException("It names no bean. In YAML, put a value that starts with # in quotes");
        }
        return reference.strip().matches("#autowired|#type:" + Pattern.quote(type.getName()))
                ? beans.getBean(type)
                : beans.getBean(name, type);
    }
}
