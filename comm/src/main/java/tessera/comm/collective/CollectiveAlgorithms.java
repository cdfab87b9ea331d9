package tessera.comm.collective;

import tessera.comm.Slice;

/** The collectives that a library may take over. By default they run on point-to-point messages. */
public class CollectiveAlgorithms {
    public void barrier(Round round) {
        Broadcasts.barrier(round);
    }

    public void broadcast(Round round, Slice data) {
        Broadcasts.broadcast(round, data, round.call.root());
    }

    public void reduce(Round round, Slice data) {
        Reductions.reduce(round, data, round.call.root());
    }

    public void allreduce(Round round, Slice data) {
        Reductions.allreduce(round, data);
    }

    public void reduceScatter(Round round, Slice data, Blocks blocks) {
        Reductions.reduceScatter(round, data, blocks);
    }

    public void scan(Round round, Slice data, boolean exclusive) {
        Reductions.scan(round, data, exclusive);
    }

    public void gather(Round round, Slice mine, Slice all, Blocks blocks) {
        Gathers.gather(round, mine, all, blocks, round.call.root());
    }

    public void scatter(Round round, Slice all, Slice mine, Blocks blocks) {
        Gathers.scatter(round, all, mine, blocks, round.call.root());
    }

    public void allgather(Round round, Slice mine, Slice all, Blocks blocks) {
        Gathers.allgather(round, mine, all, blocks);
    }
}
