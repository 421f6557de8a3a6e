package io.aggkit.examples;

import org.apache.camel.main.Main;

/** Runs the sales report on Camel Main. */
public final class SalesReportApplication {
    private SalesReportApplication() {}

    public static void main(String[] args) throws Exception {
        Main main = new Main();
        main.configure().addRoutesBuilder(new SalesReportRoute());
        main.run(args);
    }
}
