package io.aggkit.camel;

import io.aggkit.operator.Definition;
import io.aggkit.operator.Option;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** The options as Camel's catalog and tools see them. The {@link Definition} behind them checks every value. */
@UriParams
public final class AggkitConfiguration extends TextConfiguration {
    /** Keeps only the input rows for which this SQL condition holds. */
    @UriParam(label = "common")
    private @Nullable String where;

    /**
     * Sorts the input before the operation, as in: day, price desc. The sort is stable and puts missing values
     * last.
     */
    @UriParam(label = "common")
    private @Nullable String sortInput;

    /**
     * The key: SQL expressions, separated by commas, each with an optional alias. For unpivot, the columns to
     * keep.
     */
    @UriParam(label = "common")
    private @Nullable String by;

    /** Keeps an open run for each value of these expressions, and counts row_number, lag and ntile within it. */
    @UriParam(label = "common")
    private @Nullable String partitionBy;

    /** For pivot, the expression whose values become columns. */
    @UriParam(label = "common")
    private @Nullable String on;

    /** The result columns, as in: sum(amount) as total. For distinct, they override or add single columns. */
    @UriParam(label = "common")
    private @Nullable String select;

    /** For distinct, which row of a key to keep. */
    @UriParam(label = "common", defaultValue = "first", enums = "first,last")
    private @Nullable String keep;

    /**
     * For distinct, gives each column the first value among the duplicates that is not missing; with keep=last,
     * the last.
     */
    @UriParam(label = "common", defaultValue = "false")
    private @Nullable Boolean fill;

    /**
     * For group, exactly the groups to give, in this order, empty ones too. Another key is an error unless others
     * is set.
     */
    @UriParam(label = "common")
    private @Nullable String keys;

    /**
     * For pivot, exactly the columns to give, in this order. For unpivot, the columns to turn into rows; by
     * default all that are not kept.
     */
    @UriParam(label = "common")
    private @Nullable String columns;

    /** The label of the group or column that collects what keys or columns does not list. */
    @UriParam(label = "common")
    private @Nullable String others;

    /** For unpivot, the result column that holds the name of a cell. */
    @UriParam(label = "common", defaultValue = "name")
    private @Nullable String nameColumn;

    /** For unpivot, the result column that holds the value of a cell. */
    @UriParam(label = "common", defaultValue = "value")
    private @Nullable String valueColumn;

    /** For list and runs, the most rows in one list or run. */
    @UriParam(label = "common")
    private @Nullable Integer size;

    /** For runs, starts a new run at a row for which this SQL condition holds. */
    @UriParam(label = "common")
    private @Nullable String startWhen;

    /** For runs, ends the run after a row for which this SQL condition holds. */
    @UriParam(label = "common")
    private @Nullable String endWhen;

    /**
     * Declares that the keys ascend, or descend, throughout, so that one group is held at a time. A key out of
     * order is an error.
     */
    @UriParam(label = "common", defaultValue = "false")
    private @Nullable Boolean sorted;

    /** Keeps only the result rows for which this SQL condition holds. */
    @UriParam(label = "common")
    private @Nullable String having;

    /**
     * Sorts the result, as in: total desc, region. Without it, results come in the order in which their first row
     * arrived.
     */
    @UriParam(label = "common")
    private @Nullable String orderBy;

    /** The most result rows to give. */
    @UriParam(label = "common")
    private @Nullable Integer limit;

    /** The most bytes in one cell of a file. */
    @UriParam(label = "limits", defaultValue = "4194304")
    private @Nullable Integer maxCellSize;

    /** The most bytes in one record of a file. */
    @UriParam(label = "limits", defaultValue = "8388608")
    private @Nullable Integer maxRecordSize;

    /** The most columns in one row. */
    @UriParam(label = "limits", defaultValue = "20000")
    private @Nullable Integer maxColumns;

    /** The most columns that a pivot may make. */
    @UriParam(label = "limits", defaultValue = "20000")
    private @Nullable Integer maxPivotColumns;

    /** The deepest nesting of a value or an expression. */
    @UriParam(label = "limits", defaultValue = "200")
    private @Nullable Integer maxNesting;

    /** The most digits in one number. */
    @UriParam(label = "limits", defaultValue = "1000")
    private @Nullable Integer maxDigits;

    /** The most groups that may be open at one time. Live, the default is 1000000. */
    @UriParam(label = "limits", defaultValue = "100000000")
    private @Nullable Integer maxGroups;

    /** Closes a live group when it has this many rows. */
    @UriParam(label = "live")
    private @Nullable Integer completionSize;

    /** Closes a live group when this SQL condition holds for its select columns. */
    @UriParam(label = "live")
    private @Nullable String completionPredicate;

    /** Closes a live group that has had no row for this long, as in: 500ms, 30s, 1h30m or 7d. */
    @UriParam(label = "live")
    private @Nullable String completionTimeout;

    /** Closes a live group this long after its first row. */
    @UriParam(label = "live")
    private @Nullable String maxAge;

    /** Allows a live aggregation without completionTimeout or maxAge, whose last groups wait for a flush. */
    @UriParam(label = "live", defaultValue = "false")
    private @Nullable Boolean completionManual;

    /** The SQL expression that identifies a row, in place of the natural identity of its message. */
    @UriParam(label = "live")
    private @Nullable String messageId;

    /** How long a live aggregation knows the identity of a row. */
    @UriParam(label = "live", defaultValue = "7d")
    private @Nullable String idRetention;

    /** Where live groups are kept. With memory, a stop flushes them and a crash loses them. */
    @UriParam(label = "live", defaultValue = "durable", enums = "durable,memory")
    private @Nullable String store;

    /** Where live groups are worked out. With kafka, all instances that have the name share the work. */
    @UriParam(label = "live", defaultValue = "local", enums = "local,kafka")
    private @Nullable String engine;

    /** How many finished groups may wait for delivery before senders have to wait. */
    @UriParam(label = "live", defaultValue = "1000")
    private @Nullable Integer maxWaiting;

    /** How long a sender or a flush waits while no group is delivered, before it fails. */
    @UriParam(label = "live", defaultValue = "60s")
    private @Nullable String deliveryTimeout;

    AggkitConfiguration(Definition definition) {
        super(definition);
    }

    public @Nullable String getWhere() {
        return where;
    }

    public void setWhere(String where) {
        this.where = define(Option.WHERE, where);
    }

    public @Nullable String getSortInput() {
        return sortInput;
    }

    public void setSortInput(String sortInput) {
        this.sortInput = define(Option.SORT_INPUT, sortInput);
    }

    public @Nullable String getBy() {
        return by;
    }

    public void setBy(String by) {
        this.by = define(Option.BY, by);
    }

    public @Nullable String getPartitionBy() {
        return partitionBy;
    }

    public void setPartitionBy(String partitionBy) {
        this.partitionBy = define(Option.PARTITION_BY, partitionBy);
    }

    public @Nullable String getOn() {
        return on;
    }

    public void setOn(String on) {
        this.on = define(Option.ON, on);
    }

    public @Nullable String getSelect() {
        return select;
    }

    public void setSelect(String select) {
        this.select = define(Option.SELECT, select);
    }

    public @Nullable String getKeep() {
        return keep;
    }

    public void setKeep(String keep) {
        this.keep = define(Option.KEEP, keep);
    }

    public @Nullable Boolean getFill() {
        return fill;
    }

    public void setFill(Boolean fill) {
        this.fill = define(Option.FILL, fill);
    }

    public @Nullable String getKeys() {
        return keys;
    }

    public void setKeys(String keys) {
        this.keys = define(Option.KEYS, keys);
    }

    public @Nullable String getColumns() {
        return columns;
    }

    public void setColumns(String columns) {
        this.columns = define(Option.COLUMNS, columns);
    }

    public @Nullable String getOthers() {
        return others;
    }

    public void setOthers(String others) {
        this.others = define(Option.OTHERS, others);
    }

    public @Nullable String getNameColumn() {
        return nameColumn;
    }

    public void setNameColumn(String nameColumn) {
        this.nameColumn = define(Option.NAME_COLUMN, nameColumn);
    }

    public @Nullable String getValueColumn() {
        return valueColumn;
    }

    public void setValueColumn(String valueColumn) {
        this.valueColumn = define(Option.VALUE_COLUMN, valueColumn);
    }

    public @Nullable Integer getSize() {
        return size;
    }

    public void setSize(Integer size) {
        this.size = define(Option.SIZE, size);
    }

    public @Nullable String getStartWhen() {
        return startWhen;
    }

    public void setStartWhen(String startWhen) {
        this.startWhen = define(Option.START_WHEN, startWhen);
    }

    public @Nullable String getEndWhen() {
        return endWhen;
    }

    public void setEndWhen(String endWhen) {
        this.endWhen = define(Option.END_WHEN, endWhen);
    }

    public @Nullable Boolean getSorted() {
        return sorted;
    }

    public void setSorted(Boolean sorted) {
        this.sorted = define(Option.SORTED, sorted);
    }

    public @Nullable String getHaving() {
        return having;
    }

    public void setHaving(String having) {
        this.having = define(Option.HAVING, having);
    }

    public @Nullable String getOrderBy() {
        return orderBy;
    }

    public void setOrderBy(String orderBy) {
        this.orderBy = define(Option.ORDER_BY, orderBy);
    }

    public @Nullable Integer getLimit() {
        return limit;
    }

    public void setLimit(Integer limit) {
        this.limit = define(Option.LIMIT, limit);
    }

    public @Nullable Integer getCompletionSize() {
        return completionSize;
    }

    public void setCompletionSize(Integer completionSize) {
        this.completionSize = define(Option.COMPLETION_SIZE, completionSize);
    }

    public @Nullable String getCompletionPredicate() {
        return completionPredicate;
    }

    public void setCompletionPredicate(String completionPredicate) {
        this.completionPredicate = define(Option.COMPLETION_PREDICATE, completionPredicate);
    }

    public @Nullable String getCompletionTimeout() {
        return completionTimeout;
    }

    public void setCompletionTimeout(String completionTimeout) {
        this.completionTimeout = define(Option.COMPLETION_TIMEOUT, completionTimeout);
    }

    public @Nullable String getMaxAge() {
        return maxAge;
    }

    public void setMaxAge(String maxAge) {
        this.maxAge = define(Option.MAX_AGE, maxAge);
    }

    public @Nullable Boolean getCompletionManual() {
        return completionManual;
    }

    public void setCompletionManual(Boolean completionManual) {
        this.completionManual = define(Option.COMPLETION_MANUAL, completionManual);
    }

    public @Nullable String getMessageId() {
        return messageId;
    }

    public void setMessageId(String messageId) {
        this.messageId = define(Option.MESSAGE_ID, messageId);
    }

    public @Nullable String getIdRetention() {
        return idRetention;
    }

    public void setIdRetention(String idRetention) {
        this.idRetention = define(Option.ID_RETENTION, idRetention);
    }

    public @Nullable String getStore() {
        return store;
    }

    public void setStore(String store) {
        this.store = define(Option.STORE, store);
    }

    public @Nullable String getEngine() {
        return engine;
    }

    public void setEngine(String engine) {
        this.engine = define(Option.ENGINE, engine);
    }

    public @Nullable Integer getMaxWaiting() {
        return maxWaiting;
    }

    public void setMaxWaiting(Integer maxWaiting) {
        this.maxWaiting = define(Option.MAX_WAITING, maxWaiting);
    }

    public @Nullable String getDeliveryTimeout() {
        return deliveryTimeout;
    }

    public void setDeliveryTimeout(String deliveryTimeout) {
        this.deliveryTimeout = define(Option.DELIVERY_TIMEOUT, deliveryTimeout);
    }

    public @Nullable Integer getMaxCellSize() {
        return maxCellSize;
    }

    public void setMaxCellSize(Integer maxCellSize) {
        this.maxCellSize = define(Option.MAX_CELL_SIZE, maxCellSize);
    }

    public @Nullable Integer getMaxRecordSize() {
        return maxRecordSize;
    }

    public void setMaxRecordSize(Integer maxRecordSize) {
        this.maxRecordSize = define(Option.MAX_RECORD_SIZE, maxRecordSize);
    }

    public @Nullable Integer getMaxColumns() {
        return maxColumns;
    }

    public void setMaxColumns(Integer maxColumns) {
        this.maxColumns = define(Option.MAX_COLUMNS, maxColumns);
    }

    public @Nullable Integer getMaxPivotColumns() {
        return maxPivotColumns;
    }

    public void setMaxPivotColumns(Integer maxPivotColumns) {
        this.maxPivotColumns = define(Option.MAX_PIVOT_COLUMNS, maxPivotColumns);
    }

    public @Nullable Integer getMaxNesting() {
        return maxNesting;
    }

    public void setMaxNesting(Integer maxNesting) {
        this.maxNesting = define(Option.MAX_NESTING, maxNesting);
    }

    public @Nullable Integer getMaxDigits() {
        return maxDigits;
    }

    public void setMaxDigits(Integer maxDigits) {
        this.maxDigits = define(Option.MAX_DIGITS, maxDigits);
    }

    public @Nullable Integer getMaxGroups() {
        return maxGroups;
    }

    public void setMaxGroups(Integer maxGroups) {
        this.maxGroups = define(Option.MAX_GROUPS, maxGroups);
    }
}
