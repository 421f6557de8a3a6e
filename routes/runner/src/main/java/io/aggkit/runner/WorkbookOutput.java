package io.aggkit.runner;

import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jline.terminal.impl.exec.ExecTerminalProvider;
import org.jline.terminal.spi.SystemStream;

/** Keeps the bytes of a workbook off a terminal, which they would garble. */
final class WorkbookOutput {
    private static final Pattern XLSX = Pattern.compile("[?&]outputFormat=\\s*(?i:xlsx)\\s*(?:&|$)");

    private WorkbookOutput() {}

    /** @param lastStep with its {@code outputFormat} */
    static void requireNoTerminal(String lastStep) {
        requireNoTerminal(lastStep, () -> new ExecTerminalProvider().isSystemStream(SystemStream.Output));
    }

    static void requireNoTerminal(String lastStep, BooleanSupplier printsToTerminal) {
        if (XLSX.matcher(lastStep).find() && printsToTerminal.getAsBoolean()) {
            throw new UsageException("A workbook cannot be shown in a terminal. Send it to a file: > result.xlsx");
        }
    }
}
