package tessera.comm.supervision;

/** Another rank on this node. */
public record Neighbour(int rank, ProcessHandle process) {
    boolean isDead() {
        return !process.isAlive();
    }
}
