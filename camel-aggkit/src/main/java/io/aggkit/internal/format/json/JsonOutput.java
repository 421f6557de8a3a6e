package io.aggkit.internal.format.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.aggkit.internal.format.TextOutput;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.value.Values;
import java.io.IOException;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/** Items of a JSON array, or one value on each line. */
public final class JsonOutput implements TextOutput {
    /** Jackson would shift a JDBC date by the machine's time zone. */
    private static final ObjectWriter WRITER = Json.MAPPER
            .copy()
            .registerModule(new SimpleModule().addSerializer(java.util.Date.class, new JsonSerializer<>() {
                @Override
                public void serialize(java.util.Date date, JsonGenerator out, SerializerProvider provider)
                        throws IOException {
                    out.writeString(Values.text(date));
                }
            }))
            .writer()
            .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);

    private final JsonGenerator out;
    private final boolean lines;

    /** @param isFirst whether the array begins here. Its last bracket is left to the caller */
    public JsonOutput(Writer target, boolean lines, boolean isFirst) throws IOException {
        this.out = WRITER.createGenerator(target).setRootValueSeparator(lines ? null : new SerializedString(","));
        this.lines = lines;
        if (!lines) {
            out.writeRaw(isFirst ? '[' : ',');
        }
    }

    @Override
    public void write(@Nullable Object row) throws IOException {
        WRITER.writeValue(out, row);
        if (lines) {
            out.writeRaw('\n');
        }
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }

    @Override
    public void end() throws IOException {

        out.close();
    }
}
