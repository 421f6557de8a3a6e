package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import org.jspecify.annotations.Nullable;

/** A batch as it was read, and what the stateless stages have made of it before its turn, if they could. */
public record InputBatch(Batch input, @Nullable Batch prepared) {}
