package tessera.launch.start;

/** How the ranks of a command are started. */
public enum Via {
    EMBEDDED,
    MPJ,
    MPI
}
