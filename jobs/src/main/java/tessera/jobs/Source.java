package tessera.jobs;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import tessera.comm.TesseraException;

/** Where the items of {@code each} come from. */
public sealed interface Source {
    /** Words on the command line. */
    record Words(List<String> words) implements Source {
        @Override
        public Reader open() {
            Iterator<String> rest = words.iterator();
            return () -> rest.hasNext() ? Optional.of(Raw.of(rest.next())) : Optional.empty();
        }
    }

    /** The lines of a file, or of standard input if its name is {@code -}. */
    record Lines(String file) implements Source {
        /** Linux passes no longer argument to a program. */
        private static final int LONGEST = 128 << 10;

        private static final String BYTE_ORDER_MARK = Raw.of("\uFEFF");

        @Override
        public Reader open() throws IOException {
            InputStream in;
            try {
                in = new BufferedInputStream(file.equals("-") ? System.in : Files.newInputStream(Path.of(file)));
            } catch (NoSuchFileException e) {
                throw new TesseraException("There is no file " + file + ".", e);
            }
            return new Reader() {
                private long number;

                @Override
                public Optional<String> next() throws IOException {
                    return line(in, ++number);
                }

                @Override
                public void close() throws IOException {
                    if (!file.equals("-")) {
                        in.close();
                    }
                }
            };
        }

        private String name() {
            return file.equals("-") ? "standard input" : file;
        }

        private Optional<String> line(InputStream in, long number) throws IOException {
            var bytes = new ByteArrayOutputStream();
            int octet = in.read();
            for (; octet >= 0 && octet != '\n'; octet = in.read()) {
                if (bytes.size() == LONGEST) {
                    throw new TesseraException("Line " + number + " of " + name()
                            + " is longer than 128 kB, more than a command can be given.");
                }
                bytes.write(octet);
            }
            if (octet < 0 && bytes.size() == 0) {
                return Optional.empty();
            }
            String line = Raw.of(bytes.toByteArray());
            if (number == 1 && (line.startsWith("\u00ff\u00fe") || line.startsWith("\u00fe\u00ff"))) {
                throw new TesseraException(
                        "The text of " + name() + " is UTF-16. Pass it through: iconv -f UTF-16 -t UTF-8");
            }
            if (number == 1 && octet < 0 && line.strip().contains("\r")) {
                throw new TesseraException(
                        "The lines of " + name() + " end in carriage returns alone. Pass it through: tr '\\r' '\\n'");
            }
            int from = number == 1 && line.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0;
            return Optional.of(line.substring(from, line.length() - (line.endsWith("\r") ? 1 : 0)));
        }
    }

    /** Gives the values one by one, a character for each byte. */
    @FunctionalInterface
    interface Reader extends AutoCloseable {
        Optional<String> next() throws IOException;

        @Override
        default void close() throws IOException {}
    }

    Reader open() throws IOException;
}
