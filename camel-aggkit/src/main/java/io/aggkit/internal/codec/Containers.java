package io.aggkit.internal.codec;

import io.aggkit.internal.column.Row;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** The collections that are stored with their class. All others come back as a plain list, set or map. */
final class Containers {
    /** The places are stored: add new classes at the end only. */
    @SuppressWarnings("JdkObsolete") // Users' state may hold a LinkedList.
    private static final List<Kind> KINDS = List.of(
            new Kind(TreeMap.class, plain -> new TreeMap<>((Map<?, ?>) plain)),
            new Kind(TreeSet.class, plain -> new TreeSet<>((Collection<?>) plain)),
            new Kind(LinkedList.class, plain -> new LinkedList<>((Collection<?>) plain)),
            new Kind(ArrayDeque.class, plain -> new ArrayDeque<>((Collection<?>) plain)),
            new Kind(PriorityQueue.class, plain -> new PriorityQueue<>((Collection<?>) plain)),
            new Kind(ConcurrentHashMap.class, plain -> new ConcurrentHashMap<>((Map<?, ?>) plain)));

    private record Kind(Class<?> type, UnaryOperator<Object> fromPlain) {}

    private Containers() {}

    /** The place of its class, or -1 if it is stored in the plain form. */
    static int kindOf(Object container) {
        for (int kind = 0; kind < KINDS.size(); kind++) {
            if (KINDS.get(kind).type == container.getClass()) {
                return hasComparator(container) ? -1 : kind;
            }
        }
        return -1;
    }

    static Object read(Decoder in) {
        Kind kind = KINDS.get(in.readBelow(KINDS.size()));
        Class<?> form = Map.class.isAssignableFrom(kind.type) ? Map.class : Collection.class;
        return kind.fromPlain.apply(in.read(form));
    }

    private static boolean hasComparator(Object container) {
        return (container instanceof SortedMap<?, ?> map && map.comparator() != null)
                || (container instanceof SortedSet<?> set && set.comparator() != null)
                || (container instanceof PriorityQueue<?> queue && queue.comparator() != null);
    }

    /**
     * Refuses a collection that is more than its items.
     *
     * @param isField whether an object's own code will go on using it, and so relies on its order too
     */
    static void requireOnlyItems(Object container, boolean isField) {
        Class<?> type = container.getClass();
        if (isField && hasComparator(container)) {
            throw StorableTypes.refusal(type, "its comparator cannot be stored");
        }
        if (StorableTypes.isUsers(type) && type != Row.class && !type.isAnonymousClass()) {
            Class<?> parent = type.getSuperclass();
            boolean extendsCollection = parent != null
                    && !Modifier.isAbstract(parent.getModifiers())
                    && (Map.class.isAssignableFrom(parent) || Collection.class.isAssignableFrom(parent));
            if (extendsCollection) {
                throw StorableTypes.refusal(type, "it would come back as a plain collection. Copy it into one");
            }
        }
    }
}
