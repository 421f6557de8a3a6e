package io.aggkit.runner;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.Aggkit;
import io.aggkit.camel.AggkitComponent;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Map;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** It stands in this module because camel-management turns JMX on for every test beside it. */
final class JmxTest {
    @Test
    void eachNameHasAnMBeanWhileItRuns(@TempDir Path folder) throws Exception {
        MBeanServer jmx = ManagementFactory.getPlatformMBeanServer();
        try (var context = new DefaultCamelContext()) {
            context.getComponent("aggkit", AggkitComponent.class).setDataDirectory(folder.toString());
            RouteBuilder.addRoutes(
                    context,
                    routes -> routes.from("direct:rows").to("aggkit:group:totals?select=count(*) as n&maxAge=1h"));
            context.addRoutes(Aggkit.merge("all").from("direct:a").to("direct:rows"));
            context.start();
            context.createProducerTemplate().sendBodyAndHeader("direct:a", Map.of("k", 1), "AggkitMessageId", "1");

            String prefix = "org.apache.camel:context=" + context.getManagementName() + ",type=aggkit-";
            var live = new ObjectName(prefix + "live,name=\"totals\"");
            assertThat(jmx.getAttribute(live, "OpenGroups")).isEqualTo(1L);
            assertThat(jmx.getAttribute(live, "Fault")).isNull();
            assertThat(jmx.getAttribute(new ObjectName(prefix + "merge,name=\"all\""), "Copied"))
                    .isEqualTo(1L);
        }
        assertThat(jmx.queryNames(new ObjectName("org.apache.camel:type=aggkit-*,*"), null))
                .isEmpty();
    }
}
