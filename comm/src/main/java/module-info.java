/** Ranks, messages, collectives, transports and the task farm. A program starts at {@link tessera.comm.Spmd}. */
@SuppressWarnings("module") // The modules to which it exports are built later.
module tessera.comm {
    requires transitive org.jspecify;
    requires jdk.management;

    exports tessera.comm;
    exports tessera.comm.farm;
    exports tessera.comm.job to
            tessera.grid,
            tessera.dmat,
            tessera.table,
            tessera.jobs;
    exports tessera.comm.memory to
            tessera.dmat,
            tessera.table,
            tessera.io,
            tessera.glm;
    exports tessera.comm.schedule to
            tessera.table,
            tessera.jobs;
    exports tessera.comm.text to
            tessera.table,
            tessera.io,
            tessera.dmat,
            tessera.glm,
            tessera.report;
}
