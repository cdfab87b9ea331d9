package tessera.comm.collective;

import tessera.comm.message.Window;

/** The collectives that a library may take over. By default they run on point-to-point messages. */
public class Collectives {
    public void barrier(Round round) {
        Broadcasts.barrier(round);
    }

    public void broadcast(Round round, Window data) {
        Broadcasts.broadcast(round, data, round.call.root());
    }

    public void reduce(Round round, Window data) {
        Reductions.reduce(round, data, round.call.root());
    }

    public void allreduce(Round round, Window data) {
        Reductions.allreduce(round, data);
    }

    public void reduceScatter(Round round, Window data, Blocks blocks) {
        Reductions.reduceScatter(round, data, blocks);
    }

    public void scan(Round round, Window data, boolean exclusive) {
        Reductions.scan(round, data, exclusive);
    }

    public void gather(Round round, Window mine, Window all, Blocks blocks) {
        Gathers.gather(round, mine, all, blocks, round.call.root());
    }

    public void scatter(Round round, Window all, Window mine, Blocks blocks) {
        Gathers.scatter(round, all, mine, blocks, round.call.root());
    }

    public void allgather(Round round, Window mine, Window all, Blocks blocks) {
        Gathers.allgather(round, mine, all, blocks);
    }
}
