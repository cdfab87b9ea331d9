/** Outside commands, run over items or over the groups of a table. */
module tessera.jobs {
    requires transitive tessera.table;
    requires tessera.io;

    exports tessera.jobs;
}
