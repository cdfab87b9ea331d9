package tessera.launch.frame;

import java.util.concurrent.CompletableFuture;
import tessera.comm.Communicator;
import tessera.comm.job.Settings;
import tessera.dmat.Blas;

/** Loads the BLAS while a command reads its data. For a small file, the two take about as long. */
final class BlasLoader implements AutoCloseable {
    private final CompletableFuture<?> loading;

    private BlasLoader(CompletableFuture<?> loading) {
        this.loading = loading;
    }

    /**
     * Collective. A library that the user named is loaded at once, so that a refusal comes before a long read. So is any library
     * beside MPI, which may read the environment at any call, because loading changes the environment for a moment.
     */
    static BlasLoader start(Communicator world) {
        Settings settings = Settings.current();
        if (settings.blas() != null || !world.transport().equals("embedded")) {
            return new BlasLoader(CompletableFuture.completedFuture(world.agree(Blas::isNative)));
        }
        return new BlasLoader(CompletableFuture.supplyAsync(
                () -> settings.applyTo(Blas::isNative),
                task -> Thread.ofPlatform().name("blas-loader").start(task)));
    }

    /** Waits, since an exit in the middle of the loading would leave unpacked libraries in the scratch folder. */
    @Override
    public void close() {
        var _ = loading.join();
    }
}
