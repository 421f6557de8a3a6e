package io.aggkit.internal.codec;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.value.UnusableValue;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The classes that stored bytes may name, or hold as fields. Whoever can write to a topic chooses those bytes, so only
 * classes that hold data are built: records, enums, the JDK's value types and plain beans.
 */
public final class StorableTypes {
    static final ObjectMapper MAPPER =
            Json.MAPPER.copy().registerModule(new SimpleModule().setDeserializerModifier(new FieldGuard()));

    private static final Pattern JDK_VALUE = Pattern.compile("java\\.(time\\.\\w+|math\\.Big\\w+|net\\.URI|io\\.File"
            + "|lang\\.(Object|String|Character|Boolean|Number|Byte|Short|Integer|Long|Float|Double)"
            + "|util\\.(UUID|Locale|Currency|Date|Calendar|GregorianCalendar|TimeZone|concurrent\\.atomic\\.Atomic\\w+)"
            + "|sql\\.(Date|Time|Timestamp))");
    private static final Pattern LIBRARY =
            Pattern.compile("(java|javax|jakarta|jdk|sun|com\\.sun|scala|kafka|groovy|picocli"
                    + "|ch\\.qos|it\\.unimi|io\\.netty|com\\.(fasterxml|zaxxer|mchange|mysql|google)"
                    + "|org\\.(apache|springframework|hibernate|postgresql|sqlite|h2|yaml|snakeyaml|slf4j|codehaus|jboss|eclipse))"
                    + "\\..*");
    private static final Set<Class<?>> PLAIN_SUPERTYPES =
            Set.of(Object.class, Serializable.class, Comparable.class, Cloneable.class);

    private StorableTypes() {}

    static Class<?> require(Class<?> type) {
        if (!isStorable(type)) {
            throw refusal(type, "it is no record, enum, value type of the JDK or plain bean");
        }
        return type;
    }

    /** Whether it is a record or a plain bean. */
    public static boolean isData(Class<?> type) {
        return !isOfJdk(type) && isStorable(type);
    }

    static UnusableValue refusal(Class<?> type, String why) {
        return new UnusableValue("A " + type.getName() + " cannot be kept in stored state: " + why);
    }

    /** Whether it is neither of the JDK nor of a well-known library. */
    static boolean isUsers(Class<?> type) {
        return !isOfJdk(type) && !LIBRARY.matcher(type.getName()).matches();
    }

    private static boolean isStorable(Class<?> type) {
        if (type.isArray()) {
            return isStorable(type.getComponentType());
        }
        return type.isPrimitive()
                || type.isEnum()
                || type.isRecord()
                || JDK_VALUE.matcher(type.getName()).matches()
                || isPlain(type);
    }

    /** A class that acts shows it by what it extends: a DataSource, a ClassLoader, something to close or to run. */
    private static boolean isPlain(Class<?> type) {
        if (PLAIN_SUPERTYPES.contains(type)) {
            return true;
        }
        Class<?> parent = type.getSuperclass();
        return isUsers(type)
                && (parent == null || isPlain(parent))
                && Arrays.stream(type.getInterfaces()).allMatch(StorableTypes::isPlain);
    }

    static boolean isOfJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
    }

    private static final class FieldGuard extends BeanDeserializerModifier {
        private static final long serialVersionUID = 1;

        @Override
        public JsonDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> deserializer) {
            require(bean.getBeanClass());
            return deserializer;
        }

        @Override
        public KeyDeserializer modifyKeyDeserializer(
                DeserializationConfig config, JavaType type, KeyDeserializer deserializer) {
            require(type.getRawClass());
            return deserializer;
        }
    }
}
