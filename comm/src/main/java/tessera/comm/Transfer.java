package tessera.comm;

/** One end of a message on its way. */
interface Transfer {
    Envelope envelope();

    /** Moves what can be moved without waiting, and tells whether this end is done with its data. */
    boolean advance();
}
