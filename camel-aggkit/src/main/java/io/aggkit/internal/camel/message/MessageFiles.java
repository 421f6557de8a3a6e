package io.aggkit.internal.camel.message;

import io.aggkit.internal.body.FileList;
import io.aggkit.internal.input.Body;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.WrappedFile;
import org.apache.camel.component.file.GenericFile;
import org.jspecify.annotations.Nullable;

/** Knows the files among the items of a body, in whatever Camel has wrapped them. */
final class MessageFiles {
    private MessageFiles() {}

    static boolean isFile(@Nullable Object item) {
        Object content = MessageEnvelope.wrap(item) instanceof MessageEnvelope own ? own.body() : item;
        return content instanceof WrappedFile || FileList.isFile(content);
    }

    /**
     * A wrapped file as a member of a {@link FileList}; any other item as it is.
     *
     * @param list the body that the item came in
     */
    static @Nullable Object unwrap(@Nullable Object item, Body list) {
        if (!(MessageEnvelope.wrap(item) instanceof MessageEnvelope own) || !isFile(item)) {
            return item instanceof WrappedFile<?> file ? memberOf(file, file::getBody, list) : item;
        }
        Message message = own.message();
        String contentType = message.getHeader(Exchange.CONTENT_TYPE, list.contentType(), String.class);
        String charset = MessageBodies.charset(message.getExchange(), contentType);
        Body about = new Body(
                null,
                // Live, a message among the items would pass for one row, with an identity of its own.
                MessageEnvelope.sendOf(list.envelope()) == null ? own : list.envelope(),
                null,
                contentType,
                charset != null ? charset : list.charset());
        return own.body() instanceof WrappedFile<?> file
                ? memberOf(file, () -> MessageBodies.content(message), about)
                : FileList.memberOf(Objects.requireNonNull(FileList.pathOf(own.body())), about);
    }

    private static FileList.Member memberOf(WrappedFile<?> file, Supplier<@Nullable Object> content, Body about) {
        GenericFile<?> known = file instanceof GenericFile<?> generic ? generic : null;
        String path = known == null || known.getAbsoluteFilePath() == null
                ? String.valueOf(file.getFile())
                : known.getAbsoluteFilePath();
        String charset = known == null || known.getCharset() == null ? about.charset() : known.getCharset();
        return new FileList.Member(
                path, () -> new Body(content.get(), about.envelope(), path, about.contentType(), charset));
    }
}
