package tessera.comm;

/** The collectives that a library may take over. By default they run on point-to-point messages. */
class Collectives {
    void barrier(Round round) {
        Broadcasts.barrier(round);
    }

    void broadcast(Round round, Slice data) {
        Broadcasts.broadcast(round, data, round.call.root());
    }

    void reduce(Round round, Slice data) {
        Reductions.reduce(round, data, round.call.root());
    }

    void allreduce(Round round, Slice data) {
        Reductions.allreduce(round, data);
    }

    void reduceScatter(Round round, Slice data, Blocks blocks) {
        Reductions.reduceScatter(round, data, blocks);
    }

    void scan(Round round, Slice data, boolean exclusive) {
        Reductions.scan(round, data, exclusive);
    }

    void gather(Round round, Slice mine, Slice all, Blocks blocks) {
        Gathers.gather(round, mine, all, blocks, round.call.root());
    }

    void scatter(Round round, Slice all, Slice mine, Blocks blocks) {
        Gathers.scatter(round, all, mine, blocks, round.call.root());
    }

    void allgather(Round round, Slice mine, Slice all, Blocks blocks) {
        Gathers.allgather(round, mine, all, blocks);
    }
}
