package io.aggkit.runner;

import io.aggkit.internal.body.FileList;
import io.aggkit.internal.body.Folders;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Envelope;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.Message;

/** Makes the input of a query the body of a message, so that the progress bar sees it being read. */
final class QueryInput {
    static final String STANDARD_INPUT = "-";

    private QueryInput() {}

    static void set(Message message, List<String> names, InputStream in, Progress progress) throws IOException {
        String first = names.get(0);
        if (names.equals(List.of(STANDARD_INPUT))) {
            progress.start(Progress.UNKNOWN_SIZE);
            message.setBody(progress.follow(in));
            return;
        }
        if (names.contains(STANDARD_INPUT)) {
            throw new UsageException("standard input cannot be read together with files");
        }
        Collection<Path> files = QueryFiles.named(names);
        progress.start(
                files.stream().allMatch(Files::isRegularFile)
                        ? files.stream()
                                .mapToLong(file -> file.toFile().length())
                                .sum()
                        : Progress.UNKNOWN_SIZE);
        if (names.size() == 1 && !QueryFiles.isPattern(first) && !Files.isDirectory(Path.of(first))) {
            message.setBody(open(Path.of(first), progress));
            message.setHeader(Exchange.FILE_NAME, first);
        } else {
            message.setBody(files.stream()
                    .filter(file -> !Folders.isEmptyFile(file))
                    .map(file -> new FileList.Member(file.toString(), () -> bodyOf(file, progress)))
                    .toList());
        }
    }

    /** One file, or standard input. */
    static Body ofOne(String name, InputStream in, Progress progress) {
        if (name.equals(STANDARD_INPUT)) {
            progress.start(Progress.UNKNOWN_SIZE);
            return Body.of(progress.follow(in));
        }
        Path file = Path.of(name);
        InputFiles.requireReadable(file);
        progress.start(file.toFile().length());
        return bodyOf(file, progress);
    }

    private static Body bodyOf(Path file, Progress progress) {
        return new Body(open(file, progress), Envelope.NONE, file.toString(), null, null);
    }

    private static InputStream open(Path file, Progress progress) {
        try {
            return progress.follow(file);
        } catch (IOException e) {
            throw Utf8.unreadable(e);
        }
    }
}
