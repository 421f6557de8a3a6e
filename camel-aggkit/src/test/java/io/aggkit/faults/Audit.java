package io.aggkit.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.internal.store.TestStore;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Compares what {@link Victim}s on one store acknowledged with what they delivered. */
final class Audit {
    private static final int ACKNOWLEDGED_ROWS_SENT_AGAIN = 3;

    private final Map<String, Integer> firstAcknowledgedIn = new HashMap<>();
    private final Map<String, String> groups = new LinkedHashMap<>();
    private final long[] unacknowledged = new long[Victim.SENDERS];
    private int redeliveries;

    /** Where each sender goes on: a little before its first row without an answer, as a source that commits late does. */
    long[] restartPositions() {
        return LongStream.of(unacknowledged)
                .map(position -> Math.max(0, position - ACKNOWLEDGED_ROWS_SENT_AGAIN))
                .toArray();
    }

    void read(int round, List<String> lines) {
        assertThat(lines).noneMatch(line -> line.contains("Exception"));
        for (String line : lines) {
            String[] words = line.split(" ");
            if (words[0].equals("ack")) {
                int sender = Integer.parseInt(words[1]);
                firstAcknowledgedIn.putIfAbsent(sender + "/" + words[2], round);
                unacknowledged[sender] = Math.max(unacknowledged[sender], Long.parseLong(words[2]) + 1);
            } else if (words[0].equals("group")) {
                delivered(words[1], line);
            }
        }
    }

    private void delivered(String id, String line) {
        String earlier = groups.putIfAbsent(id, line);
        if (earlier != null) {
            assertThat(line).as("a redelivery").isEqualTo(earlier);
            redeliveries++;
        }
    }

    /** Takes what the store still holds, checks the whole history, and sums it up. */
    String settle(TestStore store) {
        try (Aggregation last = Victim.open(store)) {
            last.drain().forEach(delivery -> delivered(delivery.id(), Victim.line(delivery.id(), delivery.group())));
        }
        Map<String, Integer> countedFrom = new HashMap<>();
        int number = 0;
        for (Map.Entry<String, String> group : groups.entrySet()) {
            assertThat(group.getKey()).as("the order of groups").endsWith("-" + number++);
            for (String row : group.getValue().split(" ")[2].split(",")) {
                String[] parts = row.split("@");
                assertThat(countedFrom.put(parts[0], Integer.valueOf(parts[1])))
                        .as("an earlier count of %s", row)
                        .isNull();
            }
        }
        // A row that only a later round brought in had been lost.
        assertThat(firstAcknowledgedIn).isNotEmpty();
        firstAcknowledgedIn.forEach((row, round) -> assertThat(countedFrom.get(row))
                .as("the round from which %s counts", row)
                .isNotNull()
                .isLessThanOrEqualTo(round));
        return firstAcknowledgedIn.size() + " rows, " + groups.size() + " groups, " + redeliveries + " redeliveries";
    }
}
