package io.aggkit.runner;

import io.aggkit.internal.body.Folders;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The files that names, folders and patterns on the command line stand for. */
final class QueryFiles {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

    private QueryFiles() {}

    /** A file that several of them stand for is there once. */
    static Collection<Path> named(List<String> names) throws IOException {
        Set<Path> files = new LinkedHashSet<>();
        for (String name : names) {
            for (Path path : isPattern(name) ? matching(name) : List.of(Path.of(name))) {
                for (Path file : Folders.filesOf(path)) {
                    InputFiles.requireReadable(file);
                    files.add(file.toAbsolutePath().normalize());
                }
            }
        }
        if (files.isEmpty()) {
            throw new UsageException(String.join(", ", names) + ": no files in there");
        }
        return files;
    }

    /** The name of a file is no pattern, whatever signs it has. */
    static boolean isPattern(String name) {
        return WILDCARD.matcher(name).find() && !new File(name).exists();
    }

    private static List<Path> matching(String pattern) throws IOException {
        int start = pattern.lastIndexOf('/', WILDCARD.split(pattern, 2)[0].length()) + 1;
        Path folder = Path.of(pattern.substring(0, start));
        String rest = pattern.substring(start).replaceFirst("/+$", "");
        PathMatcher matcher = matcherOf(rest);
        boolean anyDepth = rest.contains("**");
        List<Path> found = List.of();
        if (Files.isDirectory(folder)) {
            int depth = anyDepth ? Integer.MAX_VALUE : rest.split("/", -1).length;
            try (Stream<Path> paths = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
                found = paths.skip(1)
                        .filter(path -> isShown(folder.relativize(path)) && matcher.matches(folder.relativize(path)))
                        .filter(path -> !anyDepth || !Files.isDirectory(path))
                        .toList();
            }
        }
        if (found.isEmpty()) {
            throw new UsageException(pattern + ": no file matches");
        }
        return found;
    }

    private static PathMatcher matcherOf(String pattern) {
        try {
            // As in a shell, two stars may stand for no folder at all.
            return FileSystems.getDefault().getPathMatcher("glob:" + pattern.replace("**/", "{,**/}"));
        } catch (PatternSyntaxException e) {
            throw new UsageException(pattern + ": is no pattern: " + e.getDescription());
        }
    }

    private static boolean isShown(Path path) {
        return StreamSupport.stream(path.spliterator(), false).noneMatch(Folders::isLeftOut);
    }
}
