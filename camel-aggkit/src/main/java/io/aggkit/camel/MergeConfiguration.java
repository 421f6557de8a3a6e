package io.aggkit.camel;

import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.apache.camel.support.CamelContextHelper;
import org.jspecify.annotations.Nullable;

/** The options of {@code aggkit:merge}. */
@UriParams
public final class MergeConfiguration {
    /** The bean with the sources, the target and the other parameters. The route template aggkit-merge sets it. */
    @UriParam(label = "merge")
    private @Nullable Merge definition;

    MergeConfiguration() {}

    /** Takes its options out of the map. */
    static MergeConfiguration of(CamelContext context, Map<String, Object> options) {
        MergeConfiguration configuration = new MergeConfiguration();
        Object bean = options.remove("definition");
        if (bean != null) {
            configuration.setDefinition(CamelContextHelper.mandatoryLookup(
                    context, bean.toString().replaceFirst("^#(bean:)?", ""), Merge.class));
        }
        return configuration;
    }

    public @Nullable Merge getDefinition() {
        return definition;
    }

    public void setDefinition(@Nullable Merge definition) {
        this.definition = definition;
    }
}
