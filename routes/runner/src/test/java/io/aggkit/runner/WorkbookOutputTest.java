package io.aggkit.runner;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class WorkbookOutputTest {
    @Test
    void onlyAWorkbookIsKeptOffOnlyATerminal() {
        assertThatThrownBy(() -> WorkbookOutput.requireNoTerminal("distinct?outputFormat=XLSX&by=k", () -> true))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("> result.xlsx");
        assertThatCode(() -> {
                    WorkbookOutput.requireNoTerminal("distinct?outputFormat=xlsx", () -> false);
                    WorkbookOutput.requireNoTerminal("distinct?format=xlsx&outputFormat=csv", () -> true);
                })
                .doesNotThrowAnyException();
    }
}
