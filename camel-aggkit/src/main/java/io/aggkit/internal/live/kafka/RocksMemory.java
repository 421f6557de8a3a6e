package io.aggkit.internal.live.kafka;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.LRUCache;
import org.rocksdb.WriteBufferManager;

/** Has all stores of a process share one bounded memory. By default each would take 100 MB beside the heap. */
public final class RocksMemory implements RocksDBConfigSetter {
    private static final long BYTES = 128 << 20;
    private static final long BYTES_OF_WRITE_BUFFER = 4 << 20;

    private static final class Shared {
        static final LRUCache CACHE = new LRUCache(BYTES, -1, false, 0.5);
        static final WriteBufferManager WRITE_BUFFERS = new WriteBufferManager(BYTES / 2, CACHE);
    }

    @Override
    public void setConfig(String store, org.rocksdb.Options options, Map<String, Object> settings) {
        BlockBasedTableConfig tables = (BlockBasedTableConfig) options.tableFormatConfig();
        tables.setBlockCache(Shared.CACHE)
                .setCacheIndexAndFilterBlocks(true)
                .setCacheIndexAndFilterBlocksWithHighPriority(true);
        options.setWriteBufferManager(Shared.WRITE_BUFFERS);
        options.setWriteBufferSize(BYTES_OF_WRITE_BUFFER);
        options.setTableFormatConfig(tables);
    }

    @Override
    public void close(String store, org.rocksdb.Options options) {
        // What it has set is shared.
    }
}
