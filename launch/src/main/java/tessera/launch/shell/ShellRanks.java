package tessera.launch.shell;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;

/** The ranks of a shell, as its one interpreter sees them. */
sealed interface ShellRanks permits EmbeddedRanks, LaunchedRanks {
    int size();

    /**
     * Has every rank carry out an instruction, and returns their answers in rank order.
     *
     * @throws TesseraException if it failed on any rank; the ranks are then ready for the next instruction
     */
    List<String> perform(Instruction instruction);

    /** For a failure that not all ranks met. */
    static TesseraException failureOf(int rank, @Nullable String message) {
        return new TesseraException("Rank " + rank + " failed: " + message);
    }
}
