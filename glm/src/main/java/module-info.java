/** Generalized linear models. A fit starts at {@link tessera.glm.Glm}. */
@SuppressWarnings("module") // The module to which it exports is built later.
module tessera.glm {
    requires transitive tessera.dmat;
    requires transitive tessera.table;
    requires com.fasterxml.jackson.databind;
    requires org.apache.commons.numbers.gamma;
    requires org.apache.commons.statistics.distribution;

    exports tessera.glm;
    exports tessera.glm.family;
    exports tessera.glm.text to
            tessera.report;

    // Jackson reads and writes the records that travel between ranks.
    opens tessera.glm to
            com.fasterxml.jackson.databind;
}
