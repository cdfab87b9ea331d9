package tessera.bench.sweep;

/** One row of the sweep. */
record Comparison(String operation, Input input, String peer, double peerSeconds, double seconds) {
    /** One side's time, and a number that sums up its result. */
    record Timing(double seconds, double checksum) {}

    /** Compares the times of two results, whose checksums must agree to a relative tolerance. */
    static Comparison of(String operation, Input input, String peer, Timing theirs, Timing ours, double tolerance) {
        if (Double.compare(ours.checksum(), theirs.checksum()) != 0
                && !(Math.abs(ours.checksum() - theirs.checksum()) <= tolerance * Math.abs(theirs.checksum()))) {
            throw new IllegalStateException("%s of %s gives %s, but %s in %s"
                    .formatted(operation, input.name(), ours.checksum(), theirs.checksum(), peer));
        }
        return new Comparison(operation, input, peer, theirs.seconds(), ours.seconds());
    }

    double ratio() {
        return peerSeconds / seconds;
    }
}
