package tessera.launch.frame;

/** How a command ended, as the shell sees it. */
public enum ExitStatus {
    DONE(0),
    FAILED(1),
    WRONG_USAGE(2),
    /** A fit that did not converge, or whose data are separated. */
    NO_TRUSTWORTHY_ESTIMATE(3);

    private final int code;

    ExitStatus(int code) {
        this.code = code;
    }

    public int code() {
        return code;
    }
}
