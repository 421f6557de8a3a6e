package io.aggkit.faults;

import io.aggkit.camel.AggkitComponent;
import io.aggkit.internal.store.TestStore;
import io.aggkit.testing.PostgresDatabase;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;

/** A CamelContext whose component uses a given store. */
public final class Application implements AutoCloseable {
    public final CamelContext camel = new DefaultCamelContext();
    public final AggkitComponent component = camel.getComponent("aggkit", AggkitComponent.class);

    public Application(TestStore store) {
        if (store.isPostgres()) {
            component.setDataSource(PostgresDatabase.dataSource(store.location()));
        } else {
            component.setDataDirectory(store.location());
        }
    }

    public Application start(LambdaRouteBuilder routes) throws Exception {
        RouteBuilder.addRoutes(camel, routes);
        camel.start();
        return this;
    }

    public Application startYaml(String yaml) throws Exception {
        PluginHelper.getRoutesLoader(camel).loadRoutes(ResourceHelper.fromString("routes.yaml", yaml));
        camel.start();
        return this;
    }

    @Override
    public void close() {
        camel.stop();
    }
}
