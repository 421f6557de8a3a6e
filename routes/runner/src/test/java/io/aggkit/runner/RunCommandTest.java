package io.aggkit.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class RunCommandTest {
    @TempDir
    Path folder;

    @Test
    void runsAnAggkitStep() throws IOException {
        write("in/sales.csv", "region,amount\nnorth,1\nnorth,2\n");
        runOnce("""
                - from:
                    uri: file:{{dir}}/in
                    steps:
                      - to: aggkit:group?by=region&select=sum(amount) as total&outputFormat=csv
                      - to: file:{{dir}}/out
                """).succeeded();
        assertThat(Files.readAllLines(folder.resolve("out/sales.csv"))).containsExactly("region,total", "north,3");
    }

    @Test
    void followsFilesThroughQueuesAndFoldersWithoutWaitingForTheSchedule() throws IOException {
        write("in/a.txt", "a");
        write("in/b.txt", "b");
        Outcome outcome = runOnce("""
                - from:
                    uri: file:{{dir}}/between?delay=3600000
                    steps:
                      - to: file:{{dir}}/out
                - from:
                    uri: seda:slow?pollTimeout=50
                    steps:
                      - delay: {constant: "200"}
                      - to: file:{{dir}}/between
                - from:
                    uri: file:{{dir}}/in?noop=true&maxMessagesPerPoll=1&initialDelay=3600000
                    steps:
                      - convertBodyTo: {type: String}
                      - to: seda:slow?pollTimeout=50
                """).succeeded();
        assertThat(folder.resolve("out/a.txt")).hasContent("a");
        assertThat(folder.resolve("out/b.txt")).hasContent("b");
        assertThat(outcome.err()).isEmpty();
    }

    @Test
    void saysWhenThereWasNothingToDo() throws IOException {
        Outcome outcome = runOnce("""
                - from:
                    uri: file:{{dir}}/empty
                    steps:
                      - log: unexpected
                """).succeeded();
        assertThat(outcome.err()).contains("no message was processed");
    }

    @Test
    void timersAndPollersFireTheirRepeatCountOrOnce() throws IOException {
        Outcome outcome = runOnce("""
                - from:
                    uri: timer:thrice?delay=0&period=150&repeatCount=3
                    steps: [log: thrice]
                - from:
                    uri: timer:endless?delay=0&period=1
                    steps: [log: timer]
                - from:
                    uri: scheduler:endless
                    steps: [log: poller]
                - route:
                    autoStartup: false
                    from:
                      uri: timer:never
                      steps: [log: never]
                """).succeeded();
        assertThat(outcome.err().lines()).containsExactlyInAnyOrder("thrice", "thrice", "thrice", "timer", "poller");
        assertThat(outcome.out()).isEmpty();
    }

    @Test
    void flushesOpenGroupsInTheOrderOfTheirSteps() throws IOException {
        write("in/a.txt", "a,b,c");
        Outcome outcome = runOnce("""
                - beans:
                    - {name: join, type: org.apache.camel.processor.aggregate.StringAggregationStrategy}
                - from:
                    uri: file:{{dir}}/in
                    steps:
                      - split:
                          tokenize: ","
                          steps:
                            - aggregate:
                                aggregationStrategy: "#join"
                                correlationExpression: {constant: all}
                                completionSize: 2
                                steps:
                                  - aggregate:
                                      aggregationStrategy: "#join"
                                      correlationExpression: {constant: all}
                                      completionTimeout: 3600000
                                      steps: [log: "${body}"]
                """).succeeded();
        assertThat(outcome.err().lines()).containsExactly("abc");
    }

    @Test
    void aFailedFileEndsTheRunAndStaysWhereItIs() throws IOException {
        Path file = write("in/a.txt", "a");
        Outcome outcome = runOnce("""
                - from:
                    uri: file:{{dir}}/in
                    steps:
                      - throwException: {exceptionType: java.lang.IllegalStateException, message: no good}
                """).failedWith("no good");
        assertThat(outcome.err()).hasLineCount(1);
        assertThat(file).exists();
    }

    @Test
    void aFailureAfterAnAggregateCounts() throws IOException {
        runOnce("""
                - from:
                    uri: scheduler:once
                    steps:
                      - aggregate:
                          aggregationStrategy: "#class:org.apache.camel.processor.aggregate.UseLatestAggregationStrategy"
                          correlationExpression: {constant: all}
                          completionSize: 2
                          steps:
                            - throwException: {exceptionType: java.lang.IllegalStateException, message: too late}
                """).failedWith("too late");
    }

    @Test
    void aHandledFailureDoesNotCount() throws IOException {
        Outcome outcome = runOnce("""
                - onException:
                    exception: [java.lang.IllegalStateException]
                    handled: {constant: "true"}
                    steps: [log: handled]
                - from:
                    uri: scheduler:once
                    steps:
                      - throwException: {exceptionType: java.lang.IllegalStateException, message: no good}
                """).succeeded();
        assertThat(outcome.err().lines()).containsExactly("handled");
    }

    @Test
    void aFailedPartOfASplitCountsEvenIfTheWholeCatchesIt() throws IOException {
        runOnce("""
                - from:
                    uri: scheduler:once
                    steps:
                      - doTry:
                          steps:
                            - split:
                                constant: a,b
                                steps:
                                  - throwException: {exceptionType: java.lang.IllegalStateException, message: no good}
                          doCatch:
                            - exception: [java.lang.IllegalStateException]
                              steps: [log: caught]
                """).failedWith("no good", "caught");
    }

    @Test
    void aFailedPollCounts() throws IOException {
        runOnce("""
                - beans:
                    - name: db
                      type: org.sqlite.SQLiteDataSource
                      properties: {url: "jdbc:sqlite:{{dir}}/empty.db"}
                - from:
                    uri: sql:select * from absent
                    steps: [log: row]
                """).failedWith("no such table: absent", "could not poll");
    }

    @Test
    void aFailedStartEndsTheRun() throws IOException {
        Path routes = write("routes.yaml", "- from: {uri: 'direct:a', steps: [to: 'nowhere:b']}");
        Outcome.of("run", "-p", "camel.main.durationMaxIdleSeconds=3600", routes.toString())
                .failedWith("nowhere");
    }

    @Test
    void badRouteFilesAreNamed() throws IOException {
        runOnce("- from: {uri: 'direct:a', steps: [lgo: x]}").failedWith("lgo", "line 1");
        runOnce("[]").failedWith("no route");
        Outcome.of("run", folder.resolve("absent.yaml").toString()).failedWith("absent.yaml: no such file");
    }

    @Test
    void onceFlushesAChainOfLiveAggregations() throws IOException {
        write("in/sales.csv", "region,amount\nnorth,1\nsouth,2\nnorth,4\n");
        runOnce("""
                - from:
                    uri: aggkit:group:all?store=memory&select=sum(total) as total&maxAge=1h&outputFormat=json
                    steps:
                      - to: file:{{dir}}/out?fileName=total&fileExist=Append
                - from:
                    uri: aggkit:group:regions
                    steps:
                      - to: aggkit:group:all
                - from:
                    uri: file:{{dir}}/in
                    steps:
                      - to: aggkit:group:regions?store=memory&batch=true&by=region&select=sum(amount) as total&maxAge=1h
                """).succeeded();
        assertThat(folder.resolve("out/total")).hasContent("{\"total\":7}");
    }

    @Test
    void onceRefusesAnInputWithoutAnEnd() throws IOException {
        runOnce("- from: {uri: 'kafka:orders', steps: [log: x]}").failedWith("--once", "kafka://orders");
    }

    @Test
    void withoutOnceCamelMainDecidesWhenToEnd() throws IOException {
        Path routes = write("a, b.v2.yml", "- from: {uri: 'timer:tick?delay=0&period=50', steps: [log: tick]}");
        Outcome outcome = Outcome.of("run", "-p", "camel.main.durationMaxMessages=2", routes.toString())
                .succeeded();
        assertThat(outcome.err().lines()).startsWith("tick", "tick");
    }

    private Outcome runOnce(String routes) throws IOException {
        return Outcome.of(
                "run",
                "--once",
                "-p",
                "dir=" + folder,
                write("routes.yaml", routes).toString());
    }

    private Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}
