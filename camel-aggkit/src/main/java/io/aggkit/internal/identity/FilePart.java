package io.aggkit.internal.identity;

/**
 * What a row is known by once its file has been mended.
 *
 * @param content a hash of what it is and of its way, wherever it stands in the file
 * @param mayBeSkipped whether the file can succeed without having sent it
 * @param isOpen false if the file was done before the row was sent
 * @param endedWith the version with which it was done, if another pass had failed before, whose rows may be late too; else 0
 */
public record FilePart(FileVersion version, long content, boolean mayBeSkipped, boolean isOpen, long endedWith) {
    /** The version with which its path has ended, if it has. */
    long lastVersion() {
        return endedWith != 0 ? endedWith : version.version();
    }
}
