package io.aggkit;

import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyAttributes;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/**
 * Property tests are seeded and quick. {@code -Daggkit.seed=random} has them explore, with a seed that is printed and can
 * be given in its place. {@code -Daggkit.times=20} multiplies their tries.
 */
public final class Exploring implements AroundPropertyHook {
    private static final int TIMES = Integer.getInteger("aggkit.times", 1);
    private static final long OFFSET = offset(System.getProperty("aggkit.seed", "0"));

    private static long offset(String given) {
        long offset = given.equals("random") ? new SplittableRandom().nextLong(1L << 48) : Long.parseLong(given);
        if (offset != 0) {
            System.out.println("Exploring with -Daggkit.seed=" + offset);
        }
        return offset;
    }

    public static long seed(long usual) {
        return usual + OFFSET;
    }

    public static int tries(int usual) {
        return Math.multiplyExact(usual, TIMES);
    }

    public static LongStream seeds(int usualTries) {
        return LongStream.range(0, tries(usualTries)).map(Exploring::seed);
    }

    @Override
    public PropagationMode propagateTo() {
        return PropagationMode.ALL_DESCENDANTS;
    }

    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property)
            throws Throwable {
        PropertyAttributes attributes = context.attributes();
        attributes.seed().ifPresent(usual -> {
            attributes.setSeed(Long.toString(seed(Long.parseLong(usual))));
            attributes.setTries(tries(attributes.tries().orElseThrow()));
        });
        return property.execute();
    }
}
