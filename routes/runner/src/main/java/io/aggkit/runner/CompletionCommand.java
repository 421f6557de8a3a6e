package io.aggkit.runner;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Print a script that has bash or zsh complete this command.",
        footerHeading = "%nExample:%n",
        footer = "  source <(aggkit completion)")
final class CompletionCommand implements Runnable {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        // Picocli would turn off the shell's own completion of file names where a parameter is text.
        String script = AutoComplete.bash("aggkit", spec.root().commandLine())
                .replaceAll("(?m)^.*compopt \\+o default.*\\R", "");
        spec.commandLine().getOut().append(script).flush();
    }
}
