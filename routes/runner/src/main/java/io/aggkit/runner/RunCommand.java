package io.aggkit.runner;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.camel.CamelContext;
import org.apache.camel.main.BaseMainSupport;
import org.apache.camel.main.Main;
import org.apache.camel.main.MainListenerSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Run YAML routes on Camel Main. The exit status is 1 if the start or any exchange failed.",
        footerHeading = "%nExample:%n",
        footer = "  aggkit run --once -p inbox=data/in report.yaml")
final class RunCommand implements Callable<Integer> {
    @Option(
            names = "--once",
            description = "End when the work is done. Folders and streams are polled at once, until they hold nothing"
                    + " new or an exchange has failed. Timers and other pollers fire repeatCount times, or once."
                    + " Open groups are flushed.")
    boolean once;

    @Option(
            names = {"-p", "--property"},
            paramLabel = "KEY=VALUE",
            description = "Set {{KEY}} in the routes, or a camel.* option.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Option(
            names = "--http",
            paramLabel = "[HOST:]PORT",
            description = "Serve /health and Prometheus /metrics, on loopback unless a host is given.")
    @Nullable
    String http;

    @Parameters(arity = "1..*", paramLabel = "ROUTES.yaml", description = "Files in Camel's YAML DSL.")
    List<Path> files = new ArrayList<>();

    private final Console console;

    RunCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws Exception {
        var main = new Main();
        main.setRoutesCollector(new RouteFiles(files));
        // This warning recommends a tool that the runner does not hold.
        main.addInitialProperty("camel.main.yamlDslCompactNotationWarn", "false");
        properties.forEach(main::addProperty);
        try (StatusServer status = http == null ? null : new StatusServer(http)) {
            if (status != null) {
                console.note("health and metrics are on "
                        + status.address().getAddress().getHostAddress() + ":"
                        + status.address().getPort());
            }
            main.addMainListener(new Listener(main, status));
            main.run();
        } finally {
            main.stop();
        }
        return console.hasFailed() ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private final class Listener extends MainListenerSupport {
        private final Main main;
        private final RemainingWork work = new RemainingWork(console);

        private final @Nullable StatusServer status;

        Listener(Main main, @Nullable StatusServer status) {
            this.status = status;
            this.main = main;
        }

        @Override
        public void beforeConfigure(BaseMainSupport ignored) {
            CamelContext context = main.getCamelContext();
            context.getManagementStrategy().addEventNotifier(new FailedExchanges(console));
            if (status != null) {
                status.watch(context);
            }
            if (once) {
                work.watch(context);
            }
        }

        @Override
        public void afterStart(BaseMainSupport ignored) {
            if (main.getCamelContext().getRoutes().isEmpty()) {
                console.fail(new UsageException("no route in " + files));
                main.completed();
            } else if (once) {
                // Main's own thread stays free to stop the routes on Ctrl-C.
                var thread = new Thread(this::finishWork, "aggkit-once");
                thread.setDaemon(true);
                thread.setUncaughtExceptionHandler((failed, failure) -> {
                    console.fail(failure);
                    main.completed();
                });
                thread.start();
            }
        }

        private void finishWork() {
            try {
                work.finish(main.getCamelContext());
            } catch (InterruptedException e) {
                console.fail(e);
            }
            main.completed();
        }
    }
}
