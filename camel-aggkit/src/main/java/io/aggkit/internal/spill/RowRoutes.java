package io.aggkit.internal.spill;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.key.Keys;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Sends the rows of a batch to partitions. */
public final class RowRoutes {
    private static final int GOLDEN = 0x9E3779B9;

    private RowRoutes() {}

    /**
     * The partition of each key. Each depth divides them in another way.
     *
     * @param partitions a power of two
     */
    public static int[] byHash(Keys keys, int partitions, int depth) {
        int[] routes = new int[keys.size()];
        int shift = Integer.numberOfLeadingZeros(partitions - 1);
        for (int row = 0; partitions > 1 && row < routes.length; row++) {
            int mixed = (keys.hashAt(row) + depth * GOLDEN) * GOLDEN;
            routes[row] = ((mixed ^ mixed >>> 15) * GOLDEN) >>> shift;
        }
        return routes;
    }

    /** By partition, its rows in order. */
    public static int[][] rowsOf(int[] routes, int partitions) {
        int[] counts = new int[partitions];
        for (int route : routes) {
            counts[route]++;
        }
        int[][] rows = new int[partitions][];
        Arrays.setAll(rows, partition -> new int[counts[partition]]);
        for (int row = routes.length - 1; row >= 0; row--) {
            rows[routes[row]][--counts[routes[row]]] = row;
        }
        return rows;
    }

    /** Adds each row to the store of its partition. */
    public static void distribute(Batch batch, int[] routes, List<BatchStore> stores) {
        int[][] rows = rowsOf(routes, stores.size());
        for (int partition = 0; partition < rows.length; partition++) {
            if (rows[partition].length > 0) {
                stores.get(partition).add(batch.copyOf(rows[partition]));
            }
        }
    }

    public static List<BatchStore> stores(int count, Workspace space, SpillFile file) {
        return Stream.generate(() -> new BatchStore(space, file)).limit(count).toList();
    }

    /** The least power of two, from 2 to the most, that cuts a whole into parts of at most this size. */
    public static int partitionsFor(long whole, long part, int most) {
        return (int) Math.min(most, Long.highestOneBit(Math.max(1, whole / Math.max(1, part))) * 2);
    }
}
