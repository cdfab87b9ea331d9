package tessera.jobs;

import tessera.comm.Remedy;

/** The options of {@link Each} and {@link Apply} that a {@link Remedy} can name. */
public enum CommandOption implements Remedy.Option {
    JOBLOG,
    RETRY;

    @Override
    public String inJava(String value) {
        return this == JOBLOG ? "withJobLog(file)" : "withRetry()";
    }
}
