package io.aggkit.internal.body;

import io.aggkit.AggkitException;
import io.aggkit.internal.input.Body;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A body of many files, in name order. */
public final class FileList {
    private final List<Member> members = new ArrayList<>();
    /** The length of the folders that all have in common. */
    private final int shared;

    /** @param content is asked when the file has its turn */
    public record Member(String path, Supplier<Body> content) {
        public Member {
            path = path.replace(File.separatorChar, '/');
        }
    }

    /**
     * @param items files, folders and {@link Member}s
     * @param list the body that they came in
     */
    public FileList(Iterator<?> items, Body list) {
        for (int number = 1; items.hasNext(); number++) {
            Object item = items.next();
            Path local = pathOf(item);
            if (item instanceof Member member) {
                members.add(member);
            } else if (local != null) {
                Folders.filesOf(local).forEach(file -> members.add(memberOf(file, list)));
            } else {
                throw new AggkitException("The list begins with a file, but item " + number + " is none");
            }
        }
        members.sort(Comparator.comparing(Member::path, NameOrder::compare));
        shared = members.isEmpty() ? 0 : sharedFolders(members.get(0).path, members);
    }

    public static boolean isFile(@Nullable Object item) {
        return item instanceof File || item instanceof Path || item instanceof Member;
    }

    public static @Nullable Path pathOf(@Nullable Object item) {
        return item instanceof File file ? file.toPath() : item instanceof Path path ? path : null;
    }

    /** @param list tells what the file itself does not */
    public static Member memberOf(Path file, Body list) {
        return new Member(
                file.toAbsolutePath().normalize().toString(),
                () -> new Body(file, list.envelope(), null, list.contentType(), list.charset()));
    }

    private static int sharedFolders(String first, List<Member> all) {
        int length = first.lastIndexOf('/') + 1;
        for (Member member : all) {
            while (!member.path.regionMatches(0, first, 0, length)) {
                length = first.lastIndexOf('/', length - 2) + 1;
            }
        }
        return length;
    }

    List<Member> members() {
        return members;
    }

    /** Its name, with the folders that tell it from the others. */
    String nameOf(Member member) {
        return member.path.substring(shared);
    }
}
