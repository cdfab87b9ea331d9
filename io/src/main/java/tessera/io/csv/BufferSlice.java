package tessera.io.csv;

/** Some bytes of a buffer, on which a reader moves along. They are valid until it moves on. */
abstract sealed class BufferSlice permits FieldCursor, RecordCursor {
    byte[] bytes = {};
    int start;
    int end;

    final byte[] bytes() {
        return bytes;
    }

    final int start() {
        return start;
    }

    final int end() {
        return end;
    }
}
