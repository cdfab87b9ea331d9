/** Process grids, and the layouts of matrices on them. */
@SuppressWarnings("module") // The module to which it exports is built later.
module tessera.grid {
    requires transitive tessera.comm;

    exports tessera.grid;
    exports tessera.grid.redistribution to
            tessera.dmat;
}
