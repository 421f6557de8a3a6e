package io.aggkit.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class QueryFilesTest {
    private static final String NAMES = "group?select=string_agg(filename(), ' ') as files&outputHeader=false";

    @TempDir
    Path folder;

    @BeforeEach
    void writeFiles() throws IOException {
        for (String name :
                List.of("day-10.csv", "day-2.csv", "x[1].csv", ".day-3.csv", "old/day-1.csv", ".camel/day-0.csv")) {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.writeString(folder.resolve(name), "amount\n1\n");
        }
        Files.createFile(folder.resolve("_SUCCESS"));
        Files.createDirectory(folder.resolve("none"));
    }

    private Outcome query(String names, String step) {
        List<String> arguments = new ArrayList<>(List.of("query", "--output", "csv"));
        Stream.of(names.split(" ", -1)).forEach(name -> arguments.add(folder + "/" + name));
        arguments.add(step);
        return Outcome.of(arguments.toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            day-*.csv            | day-2.csv day-10.csv
            day-?.csv            | day-2.csv
            day-10.csv day-2.csv | day-2.csv day-10.csv
            day-2.csv *-2.csv    | day-2.csv
            .                    | day-2.csv day-10.csv x[1].csv
            x[1].csv             | x[1].csv
            */day-*.csv          | day-1.csv
            **/day-*.csv         | day-2.csv day-10.csv day-1.csv
            """)
    void readsNamesFoldersAndPatterns(String names, String expected) {
        assertThat(query(names, NAMES).succeeded().out().strip()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            week-*.csv           | list        | week-*.csv: no file matches
            day-2.csv gone/*.csv | list        | gone/*.csv: no file matches
            day-2.csv day-4.csv  | list        | day-4.csv: no such file
            none                 | list        | none: no files in there
            day-[.csv            | list        | is no pattern
            day-2.csv            | day-10.csv  | no step follows
            day-2.csv            | gruop?by=a  | gruop
            """)
    void saysWhatIsWrongWithAName(String names, String step, String message) {
        query(names, step).failedWith(message);
    }
}
