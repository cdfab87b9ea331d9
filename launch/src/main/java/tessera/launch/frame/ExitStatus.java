package tessera.launch.frame;

/** How a command ended, as the shell sees it. Only {@code each}, which counts its failed jobs, needs other codes than these. */
public record ExitStatus(int code) implements Comparable<ExitStatus> {
    public static final ExitStatus DONE = new ExitStatus(0);
    public static final ExitStatus FAILED = new ExitStatus(1);
    public static final ExitStatus WRONG_USAGE = new ExitStatus(2);

    /** A fit that did not converge, or whose data are separated. */
    public static final ExitStatus NO_TRUSTWORTHY_ESTIMATE = new ExitStatus(3);

    @Override
    public int compareTo(ExitStatus other) {
        return Integer.compare(code, other.code);
    }
}
