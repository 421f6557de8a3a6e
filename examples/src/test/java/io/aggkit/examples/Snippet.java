package io.aggkit.examples;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A runner command in a Markdown page, with the output that the page shows. The form is described in the README of
 * the examples.
 *
 * @param inputs the text of each file that the page has shown so far, by name
 */
record Snippet(String command, String shown, Map<String, String> inputs) {
    private static final Pattern BLOCK =
            Pattern.compile("(?:^`([\\w.-]+)`:\\n\\n)?^```(\\w*)\\n(.*?)^```$\\n*", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern WORD = Pattern.compile("'([^']*)'|\"([^\"$`\\\\]*)\"|[\\w./=:,+-]+");
    private static final Pattern GAP = Pattern.compile("(?: |\\\\\\n)+");
    private static final String PROGRAM = "./aggkit ";

    static List<Snippet> allIn(String markdown) {
        List<Snippet> snippets = new ArrayList<>();
        Map<String, String> inputs = new HashMap<>();
        MatchResult before = null;
        for (MatchResult block : BLOCK.matcher(markdown).results().toList()) {
            if (block.group(1) != null) {
                inputs.put(block.group(1), block.group(3));
            } else if (before != null && isCommand(before) && isOutputOf(before, block)) {
                snippets.add(new Snippet(before.group(3).strip(), block.group(3), Map.copyOf(inputs)));
            }
            before = block;
        }
        return snippets;
    }

    private static boolean isCommand(MatchResult block) {
        return block.group(2).equals("sh") && block.group(3).startsWith(PROGRAM);
    }

    private static boolean isOutputOf(MatchResult command, MatchResult block) {
        return block.start() == command.end() && !block.group(2).equals("sh");
    }

    /** Splits the command as a shell does, and refuses what a shell would expand or act on. */
    List<String> arguments() {
        List<String> arguments = new ArrayList<>();
        int end = PROGRAM.length() - 1;
        for (MatchResult word : WORD.matcher(command).results().skip(1).toList()) {
            require(GAP.matcher(command.substring(end, word.start())).matches());
            arguments.add(Stream.of(word.group(1), word.group(2), word.group())
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow());
            end = word.end();
        }
        require(end == command.length());
        return arguments;
    }

    private void require(boolean plain) {
        if (!plain) {
            throw new IllegalArgumentException("Not one command of plain or quoted words: " + command);
        }
    }

    boolean showsFailure() {
        return shown.startsWith("aggkit: ");
    }
}
