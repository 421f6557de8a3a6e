package io.aggkit.runner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.main.DefaultRoutesCollector;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.ResourceHelper;

/**
 * Adds the user's files to the routes and templates that Camel Main finds on the classpath. As an include pattern, a
 * name with a comma or a star would be misread, and a missing file passed over.
 */
final class RouteFiles extends DefaultRoutesCollector {
    private final List<Resource> resources = new ArrayList<>();

    RouteFiles(List<Path> files) throws IOException {
        for (Path file : files) {
            InputFiles.requireReadable(file);
            // Camel picks the language by all that follows the first dot, and does not know .yml.
            String name = file.toString().replaceFirst("\\.ya?ml$", "").replaceAll("\\.(?=[^/]*$)", "_") + ".yaml";
            resources.add(ResourceHelper.fromBytes(name, Files.readAllBytes(file)));
        }
    }

    @Override
    public Collection<Resource> findRouteResourcesFromDirectory(CamelContext context, String exclude, String include) {
        List<Resource> found = new ArrayList<>(super.findRouteResourcesFromDirectory(context, exclude, include));
        found.addAll(resources);
        return found;
    }
}
