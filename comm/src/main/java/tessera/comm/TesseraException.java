package tessera.comm;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A failure that is the user's to fix: bad data, mismatched shapes, a singular system. Its problem is a sentence or two
 * that names the cause and the place, and its remedies name the options that lead out. A collective operation throws it
 * on every rank, so a program can catch it and go on.
 */
public class TesseraException extends RuntimeException {
    private Remedy[] remedies;

    public TesseraException(String problem) {
        this(problem, new Remedy[0]);
    }

    public TesseraException(String problem, Remedy... remedies) {
        super(problem);
        this.remedies = remedies.clone();
    }

    public TesseraException(String problem, @Nullable Throwable cause) {
        this(problem, cause, new Remedy[0]);
    }

    public TesseraException(String problem, @Nullable Throwable cause, Remedy... remedies) {
        super(problem, cause);
        this.remedies = remedies.clone();
    }

    /** What went wrong, without the remedies. */
    public final String problem() {
        return String.valueOf(super.getMessage());
    }

    public final List<Remedy> remedies() {
        return List.of(remedies);
    }

    /** The problem, followed by the remedies as a Java program would apply them. */
    @Override
    public String getMessage() {
        return Remedy.explain(problem(), remedies(), Remedy::inJava);
    }

    /** An exception to throw in place of this one, its cause, with another problem and the same remedies. */
    public final TesseraException withProblem(String problem) {
        return new TesseraException(problem, this, remedies);
    }

    /** Like {@link #withProblem}, with {@code prefix} put before the problem as it is. */
    public final TesseraException withPrefix(String prefix) {
        return withProblem(prefix + problem());
    }

    /** Completes a copy that another rank has made from the problem alone. */
    final void restore(List<Remedy> lost) {
        remedies = lost.toArray(Remedy[]::new);
    }
}
