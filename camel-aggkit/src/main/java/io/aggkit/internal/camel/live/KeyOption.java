package io.aggkit.internal.camel.live;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.aggkit.AggkitException;
import io.aggkit.internal.camel.message.MessageEnvelope;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.live.GroupKey;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.plan.RowExpression;
import io.aggkit.internal.value.Values;
import java.util.List;
import org.apache.camel.Message;

/** The option {@code key} of a {@code get} or a flush: a value for each key of the groups, from the message. */
final class KeyOption {
    private final RowExpression parts;

    /** @throws AggkitException if the text is wrong */
    KeyOption(String text) {
        this.parts = RowExpression.ofList(OperationEndpoint.KEY, text);
    }

    /** @throws AggkitException unless it has a value for each key of the plan */
    void requireFit(String name, LivePlan plan) {
        List<String> keys = plan.keyNames();
        if (keys.isEmpty()) {
            throw new AggkitException(
                    Values.quote(name) + " does not keep a group for each key. Leave the option key out");
        }
        if (parts.size() != keys.size()) {
            throw new AggkitException("Option key takes a value for each key of " + Values.quote(name) + ", " + keys
                    + ", and has " + parts.size());
        }
    }

    GroupKey of(Message message, LivePlan plan) {

        Message row = message;
        if (parts.needsParsedBody() && Body.of(message.getBody()).isText()) {
            row = message.copy();
            row.setBody(parsed(message));
        }
        return new GroupKey(
                plan.layout().keys(),
                parts.values(new MessageEnvelope(row), plan.plan().projection().conventions()));
    }

    private static Object parsed(Message message) {
        try {
            return Json.MAPPER.readTree(message.getBody(String.class));
        } catch (JsonProcessingException e) {
            throw new AggkitException(
                    "Option key reads a column of a body that is text, and not JSON. Put the key in a header, and use header('name')",
                    e);
        }
    }
}
