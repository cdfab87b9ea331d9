package tessera.jobs;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import tessera.comm.TesseraException;
import tessera.io.Tables;
import tessera.io.file.FileFailure;
import tessera.jobs.shell.ByteStrings;

/** Reads the values of a file or of standard input, which end in line breaks or in NUL bytes. */
final class ItemFile implements ItemSource.Values {
    /** Linux passes no longer argument to a program. */
    private static final int LONGEST = 128 << 10;

    private static final String BYTE_ORDER_MARK = ByteStrings.of("\uFEFF");

    private final boolean isStandardInput;
    private final String name;
    private final char delimiter;
    private final InputStream in;
    private long number;

    ItemFile(Path file, char delimiter) {
        this.delimiter = delimiter;
        isStandardInput = file.toString().equals(Tables.STANDARD_STREAM);
        name = isStandardInput ? FileFailure.STANDARD_INPUT : file.toString();
        try {
            in = new BufferedInputStream(isStandardInput ? System.in : Files.newInputStream(file));
        } catch (IOException e) {
            throw FileFailure.reading(name, e);
        }
    }

    @Override
    public Optional<String> next() {
        number++;
        var bytes = new ByteArrayOutputStream();
        int octet = read();
        for (; octet >= 0 && octet != delimiter; octet = read()) {
            if (bytes.size() == LONGEST) {
                throw new TesseraException(
                        "Item " + number + " of " + name + " is longer than 128 kB, more than a command can be given.");
            }
            bytes.write(octet);
        }
        if (octet < 0 && bytes.size() == 0) {
            return Optional.empty();
        }
        String value = ByteStrings.of(bytes.toByteArray());
        return Optional.of(delimiter == '\n' ? asLine(value, octet < 0) : value);
    }

    private int read() {
        try {
            return in.read();
        } catch (IOException e) {
            throw FileFailure.reading(name, e);
        }
    }

    /** Drops what an editor on Windows adds to a line. */
    private String asLine(String line, boolean endsFile) {
        if (number == 1 && (line.startsWith("\u00ff\u00fe") || line.startsWith("\u00fe\u00ff"))) {
            throw new TesseraException("The text of " + name + " is UTF-16. Pass it through: iconv -f UTF-16 -t UTF-8");
        }
        if (number == 1 && endsFile && line.strip().contains("\r")) {
            throw new TesseraException(
                    "The lines of " + name + " end in carriage returns alone. Pass it through: tr '\\r' '\\n'");
        }
        int from = number == 1 && line.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0;
        return line.substring(from, line.length() - (line.endsWith("\r") ? 1 : 0));
    }

    @Override
    public void close() {
        try {
            if (!isStandardInput) {
                in.close();
            }
        } catch (IOException e) {
            throw FileFailure.reading(name, e);
        }
    }
}
