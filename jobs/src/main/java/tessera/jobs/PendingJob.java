package tessera.jobs;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import tessera.jobs.process.ScratchFolder;
import tessera.jobs.shell.ByteStrings;
import tessera.jobs.shell.Item;
import tessera.table.text.Excerpt;

/** What rank 0 knows of a job, from when its item is taken until its output has been delivered. */
final class PendingJob {
    final OutputBuffer out;
    final OutputBuffer err;
    final Set<Integer> nodesTried = new HashSet<>();
    Item item;
    int rank;
    int attempts;
    long outputBytes;

    /** Whether its latest attempt ran on rank 0's node. */
    boolean ranHere = true;

    /** How its latest attempt ended, unless that still runs. */
    Optional<JobExit> exit = Optional.empty();

    PendingJob(Item item, ScratchFolder scratch) {
        this.item = item;
        out = new OutputBuffer(scratch);
        err = new OutputBuffer(scratch);
    }

    long number() {
        return item.number();
    }

    /** What messages call it. */
    String name() {
        return "job " + item.number() + " (" + Excerpt.of(ByteStrings.text(item.tag())) + ")";
    }
}
