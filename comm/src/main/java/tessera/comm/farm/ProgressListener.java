package tessera.comm.farm;

import tessera.comm.text.ProgressLine;

/** Hears, on rank 0 and many times a second, how far a run of jobs has come. The last call has {@code done == total}. */
@FunctionalInterface
public interface ProgressListener {
    void update(long done, long total);

    /** Clears what it has drawn, because other output follows. */
    default void hide() {}

    /**
     * A new listener that counts on standard error once a run has proved long: in place on a terminal, and otherwise with a
     * line every half minute, which suits a batch job's log.
     *
     * @param noun what is counted, such as "groups"
     */
    static ProgressListener onStandardError(String noun) {
        ProgressLine line = ProgressLine.onStandardError();
        return new ProgressListener() {
            @Override
            public void update(long done, long total) {
                if (done == total) {
                    line.wipe();
                } else {
                    line.offer(() -> done + " of " + total + " " + noun + " done");
                }
            }

            @Override
            public void hide() {
                line.wipe();
            }
        };
    }
}
