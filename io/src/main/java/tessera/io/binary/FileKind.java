package tessera.io.binary;

import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileSystemException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tessera.comm.JobOption;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.io.file.FileFailure;
import tessera.io.file.RankCapacity;
import tessera.table.text.Excerpt;

/** A format's name, and the wording of what goes wrong in reading it. */
public record FileKind(String name) {
    /** A step that reads a file and does not communicate. */
    @FunctionalInterface
    public interface Reading<T extends @Nullable Object> {
        T get() throws IOException;
    }

    /** A fault that a parser found, in words that fit after "Cannot read FILE:". */
    public static final class Fault extends IOException {
        public Fault(String reason) {
            super(reason);
        }
    }

    /**
     * Runs a step, and turns whatever a damaged file makes it throw into a {@link TesseraException}. That includes the
     * errors that a library meets when it trusts a false length or follows a cycle.
     */
    public <T extends @Nullable Object> T guard(String file, Reading<T> step) {
        try {
            return step.get();
        } catch (TesseraException | RankCapacity.Exceeded e) {
            throw e;
        } catch (FileSystemException e) {
            throw FileFailure.reading(file, e);
        } catch (Fault e) {
            throw FileFailure.reading(file, e);
        } catch (EOFException e) {
            throw failure(file, "it ends early, so it was cut short or is still being written.", e);
        } catch (CharacterCodingException e) {
            throw failure(file, "it holds text that is not UTF-8.", e);
        } catch (LinkageError e) {
            throw FileFailure.reading(file, noCodec(e));
        } catch (OutOfMemoryError e) {
            throw failure(
                    file,
                    "a part that has to be unpacked at once does not fit in memory. If the file is not damaged, write it in smaller batches.",
                    e,
                    Remedy.of(JobOption.MEMORY).when("For more memory"));
        } catch (IOException | RuntimeException | StackOverflowError | InternalError e) {
            throw failure(file, "it is damaged, or is not " + name + " (" + detail(e) + ").", e);
        }
    }

    /** The snappy and zstd libraries unpack their native code into the temporary folder when they are first used. */
    public static IOException noCodec(LinkageError cause) {
        return new IOException(
                "the code for its compression did not load (" + detail(cause)
                        + "). It needs a temporary folder (TMPDIR)" + " that has room and may hold programs",
                cause);
    }

    private static TesseraException failure(String file, String reason, Throwable cause, Remedy... remedies) {
        return new TesseraException("Cannot read " + file + ": " + reason, cause, remedies);
    }

    private static String detail(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return Excerpt.of(Objects.requireNonNullElse(root.getMessage(), "its parts do not fit together"));
    }
}
