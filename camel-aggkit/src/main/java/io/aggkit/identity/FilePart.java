package io.aggkit.identity;

/**
 * What a row is known by once its file has been mended.
 *
 * @param content a hash of what it is and of its way, wherever it stands in the file
 * @param mayBeSkipped whether the file can succeed without having sent it
 * @param isOpen false if the file was done before the row was sent
 */
public record FilePart(FileVersion version, long content, boolean mayBeSkipped, boolean isOpen) {}
