package io.aggkit.internal.store;

import io.aggkit.internal.codec.Checksum;
import io.aggkit.internal.codec.Decoder;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** The numbered blocks under one name in {@code aggkit_blocks}, each with a checksum that also covers its number. */
public record BlockTable(Database database, String name) {
    private static final String INSERT = "insert into aggkit_blocks values (?, ?, ?, ?)";
    private static final String BLOCKS = "select block, checksum, data from aggkit_blocks where name = ? and ";

    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Block(long number, long checksum, byte[] data) {
        public static Block of(long number, byte[] data) {
            return new Block(number, checksumOf(number, data), data);
        }

        private static Block read(ResultSet row) throws SQLException {
            return new Block(row.getLong(1), row.getLong(2), Objects.requireNonNullElse(row.getBytes(3), new byte[0]));
        }

        public static long checksumOf(long number, byte[] data) {
            return new Checksum(ByteBuffer.allocate(Long.BYTES).putLong(number).array()).of(data, data.length);
        }

        public boolean isWhole() {
            return checksum == checksumOf(number, data);
        }

        /** For a block of records that each begin with their length. */
        public void forEachRecord(Consumer<Decoder> reader) {
            for (Decoder in = new Decoder(data); in.hasMore(); ) {
                reader.accept(new Decoder(in.readBytes()));
            }
        }
    }

    /** What a name keeps beside its journal. */
    public enum Part {
        PAGES,
        /** Rows that other replicas have taken. */
        INBOX,
        REQUESTS,
        /** Requests that wait for no delivery. */
        QUESTIONS,
        REPLIES
    }

    public BlockTable part(Part part) {
        return new BlockTable(database, name + "/" + part.name().toLowerCase(Locale.ROOT));
    }

    /** The first blocks from one number up to, but without, another. */
    public List<Block> read(long from, long to, int most) {
        return database.query(
                BLOCKS + "block >= ? and block < ? order by block limit " + most, Block::read, name, from, to);
    }

    public Optional<Block> read(long number) {
        return database.query(BLOCKS + "block = ?", Block::read, name, number).stream()
                .findAny();
    }

    /** Those of these blocks that are there, in no order. */
    public List<Block> readAll(long... numbers) {
        return database.run(open -> {
            if (database.isServer()) {
                return Statements.query(open, BLOCKS + "block = any (?)", Block::read, name, numbers);
            }
            List<Block> found = new ArrayList<>();
            try (PreparedStatement select = open.prepareStatement(BLOCKS + "block = ?")) {
                for (long number : numbers) {
                    try (ResultSet row = Statements.bind(select, name, number).executeQuery()) {
                        if (row.next()) {
                            found.add(Block.read(row));
                        }
                    }
                }
            }
            return found;
        });
    }

    /** The first numbers in use from this one on, each with the size of its block. */
    public List<Map.Entry<Long, Long>> sizes(long from, int most) {
        return database.query(
                "select block, length(data) from aggkit_blocks where name = ? and block >= ? order by block limit "
                        + most,
                row -> Map.entry(row.getLong(1), row.getLong(2)),
                name,
                from);
    }

    /** The highest number in use, or -1. */
    public long last() {
        return database
                .query(
                        "select block from aggkit_blocks where name = ? order by block desc limit 1",
                        row -> row.getLong(1),
                        name)
                .stream()
                .findAny()
                .orElse(-1L);
    }

    public void insert(List<Block> blocks) {
        if (blocks.size() == 1) {
            Block only = blocks.get(0);
            database.updateOften(INSERT, name, only.number, only.checksum, only.data);
            return;
        }
        database.transaction(open -> {
            try (PreparedStatement insert = open.prepareStatement(INSERT)) {
                for (Block block : blocks) {
                    Statements.bind(insert, name, block.number, block.checksum, block.data)
                            .addBatch();
                }
                return insert.executeBatch();
            }
        });
    }

    /** From one number up to, but without, another. */
    public void delete(long from, long to) {
        database.update("delete from aggkit_blocks where name = ? and block >= ? and block < ?", name, from, to);
    }

    /** On a server only. */
    public void deleteAll(long... numbers) {
        database.update("delete from aggkit_blocks where name = ? and block = any (?)", name, numbers);
    }
}
