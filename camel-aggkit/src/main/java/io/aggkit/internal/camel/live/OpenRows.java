package io.aggkit.internal.camel.live;

import io.aggkit.AggkitException;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.live.Answer;
import io.aggkit.internal.live.FinishedGroup;
import io.aggkit.internal.live.Question;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of open groups. An iterator reads a few at a time; what needs the whole list reads all, once. */
final class OpenRows extends AbstractList<@Nullable Object> {
    private final Question first;
    private final Function<Question, Answer> engine;
    private final Pipeline pipeline;
    private @Nullable List<@Nullable Object> all;

    OpenRows(Question first, Function<Question, Answer> engine, Pipeline pipeline) {
        this.first = first;
        this.engine = engine;
        this.pipeline = pipeline;
    }

    @Override
    public Iterator<@Nullable Object> iterator() {
        return all != null ? all.iterator() : new Reading();
    }

    @Override
    public Spliterator<@Nullable Object> spliterator() {
        return Spliterators.spliteratorUnknownSize(iterator(), Spliterator.ORDERED);
    }

    @Override
    public boolean isEmpty() {
        return !iterator().hasNext();
    }

    List<@Nullable Object> all() {
        if (all == null) {
            List<@Nullable Object> read = new ArrayList<>();
            iterator().forEachRemaining(read::add);
            all = read;
        }
        return all;
    }

    @Override
    public @Nullable Object get(int index) {
        return all().get(index);
    }

    @Override
    public int size() {
        return all().size();
    }

    private final class Reading implements Iterator<@Nullable Object> {
        private @Nullable Question next = first;
        private Iterator<FinishedGroup> groups = Collections.emptyIterator();

        @Override
        public boolean hasNext() {
            while (!groups.hasNext() && next != null) {
                Answer answer = engine.apply(next);
                groups = answer.groups().iterator();
                next = answer.next();
            }
            return groups.hasNext();
        }

        @Override
        public @Nullable Object next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            FinishedGroup group = groups.next();
            if (group.fault() != null) {
                throw new AggkitException(group.fault());
            }
            return pipeline.bodyOf(group.row());
        }
    }
}
