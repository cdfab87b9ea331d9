package tessera.io.file;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import tessera.comm.TesseraException;

/** Puts what the operating system refused into a sentence. */
public final class FileFailure {
    public static final String STANDARD_INPUT = "standard input";

    private FileFailure() {}

    /** An input's name as it starts a sentence. A path keeps its spelling. */
    public static String subject(String name) {
        return name.equals(STANDARD_INPUT) ? "Standard input" : name;
    }

    public static TesseraException reading(Object file, IOException cause) {
        return new TesseraException("Cannot read " + file + ": " + reason(cause) + ".", cause);
    }

    public static TesseraException writing(Object file, IOException cause) {
        return new TesseraException("Cannot write " + file + ": " + reason(cause) + ".", cause);
    }

    private static String reason(IOException cause) {
        return switch (cause) {
            case NoSuchFileException _ -> "there is no such file or folder";
            case AccessDeniedException _ -> "permission is denied";
            case FileAlreadyExistsException _ -> "a file of that name is in the way";
            case FileSystemException e when e.getReason() != null -> e.getReason();
            default ->
                Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
        };
    }
}
