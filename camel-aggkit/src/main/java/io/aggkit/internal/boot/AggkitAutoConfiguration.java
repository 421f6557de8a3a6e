package io.aggkit.internal.boot;

import io.aggkit.camel.AggkitComponent;
import io.aggkit.internal.camel.component.ComponentServices;
import java.nio.file.Path;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Makes the component from an application's properties, unless the application has one of its own. */
@AutoConfiguration
public final class AggkitAutoConfiguration {
    @Bean(ComponentServices.SCHEME)
    @ConditionalOnMissingBean(name = ComponentServices.SCHEME)
    AggkitComponent aggkit(Environment environment, BeanFactory beans) {
        AggkitComponent component = new AggkitComponent();
        Path usual = Path.of(component.getDataDirectory());
        new BootProperties(environment, beans).bind(component);
        LeftStore.requireNothingIn(usual, component);
        return component;
    }

    /** A test that asks for a fresh store must not reach the real one through the application's own component. */
    @Bean
    @ConditionalOnProperty(name = "camel.component.aggkit.temporary", havingValue = "true")
    static BeanPostProcessor aggkitTemporaryStore() {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessBeforeInitialization(Object bean, String name) {
                if (bean instanceof AggkitComponent component) {
                    component.setTemporary(true);
                }
                return bean;
            }
        };
    }
}
