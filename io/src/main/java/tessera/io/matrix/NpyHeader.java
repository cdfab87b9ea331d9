package tessera.io.matrix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.Limits;
import tessera.io.binary.Scalar;
import tessera.io.file.FileBytes;
import tessera.table.text.Excerpt;

/**
 * The start of a {@code .npy} file: a signature, a version, and a Python dictionary that gives the type, the order and the
 * shape. A vector counts as one column, and a lone number as 1 x 1.
 *
 * @param start the position of the first entry
 */
record NpyHeader(Scalar type, ByteOrder order, boolean byRows, long rows, long cols, long start) {
    private static final String SIGNATURE = "\u0093NUMPY";
    private static final int ALIGNMENT = 64;
    private static final int LONGEST = 1 << 20;

    private static final Pattern TYPE = Pattern.compile("['\"]descr['\"]\\s*+:\\s*+(?:['\"]([^'\"]*+)['\"]|\\[)");
    private static final Pattern TYPE_CODE = Pattern.compile("([<>|=]?)([a-z])([1-8])");
    private static final Pattern ORDER = Pattern.compile("['\"]fortran_order['\"]\\s*+:\\s*+(True|False)");
    private static final Pattern SHAPE =
            Pattern.compile("['\"]shape['\"]\\s*+:\\s*+\\(((?:\\s*+\\d{1,30}+L?\\s*+(?:,|(?=\\)))){0,64}+)\\s*+\\)");

    static NpyHeader read(FileBytes file) throws IOException {
        if (!text(file, 0, (int) Math.min(file.size(), SIGNATURE.length())).equals(SIGNATURE)) {
            throw new Fault("it does not start as a .npy file does. Write it with numpy.save");
        }
        ByteBuffer lead = file.read(SIGNATURE.length(), 6);
        int version = lead.get(0);
        if (version < 1 || version > 3) {
            throw new Fault("it is in version " + version + " of the .npy format, and only 1 to 3 are known");
        }
        int textStart = SIGNATURE.length() + (version == 1 ? 4 : 6);
        int length = Limits.check(version == 1 ? lead.getChar(2) : lead.getInt(2), LONGEST, "bytes of header");
        NpyHeader header = parse(text(file, textStart, length), textStart + length);
        header.checkLength(file.size());
        return header;
    }

    /** The header of doubles by rows, padded so that they start at a multiple of 64 bytes. */
    static byte[] ofDoubles(long rows, long cols) {
        String text = "{'descr': '<f8', 'fortran_order': False, 'shape': (" + rows + ", " + cols + "), }";
        int lead = SIGNATURE.length() + 4;
        String padded = text + " ".repeat(Math.floorMod(-(lead + text.length() + 1), ALIGNMENT)) + "\n";
        return ByteBuffer.allocate(lead + padded.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(SIGNATURE.getBytes(ISO_8859_1))
                .put(new byte[] {1, 0})
                .putShort((short) padded.length())
                .put(padded.getBytes(ISO_8859_1))
                .array();
    }

    private static NpyHeader parse(String text, long start) throws Fault {
        String code = find(TYPE, text).group(1);
        if (code == null) {
            throw new Fault("it holds records with named fields. Save a plain array, or write the table as Parquet");
        }
        var unknown = new Fault("its entries have the type '" + Excerpt.of(code)
                + "', which is not a real number, an integer or a Boolean. Save array.astype(float)");
        Matcher parts = TYPE_CODE.matcher(code);
        if (!parts.matches()) {
            throw unknown;
        }
        Scalar type = Scalar.of(parts.group(2).charAt(0), Integer.parseInt(parts.group(3)))
                .orElseThrow(() -> unknown);
        List<BigInteger> shape = Pattern.compile("\\d+")
                .matcher(find(SHAPE, text).group(1))
                .results()
                .map(side -> new BigInteger(side.group()))
                .toList();
        if (shape.size() > 2) {
            throw new Fault("its array has the " + shape.size() + " dimensions " + Excerpt.of(shape.toString())
                    + ", and a matrix has two. Reshape it before saving");
        }
        return new NpyHeader(
                type,
                parts.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
                find(ORDER, text).group(1).equals("False"),
                side(shape, 0, "rows"),
                side(shape, 1, "columns"),
                start);
    }

    private static long side(List<BigInteger> shape, int index, String what) throws Fault {
        BigInteger length = index < shape.size() ? shape.get(index) : BigInteger.ONE;
        return Limits.check(length.min(BigInteger.valueOf(Long.MAX_VALUE)).longValue(), Limits.MAX_ROWS_PER_FILE, what);
    }

    private void checkLength(long size) throws Fault {
        double needed = (double) rows * (double) cols * type.bytes();
        if (needed != (double) (size - start)) {
            throw new Fault(String.format(
                    Locale.ROOT,
                    "its header says %,d x %,d, which takes %,.0f bytes, but %,d follow it. %s",
                    rows,
                    cols,
                    needed,
                    size - start,
                    needed > (double) (size - start)
                            ? "The file was cut short or is damaged"
                            : "The file holds several arrays or is damaged"));
        }
    }

    private static MatchResult find(Pattern key, String text) throws Fault {
        Matcher matcher = key.matcher(text);
        if (!matcher.find()) {
            throw new Fault("its header is damaged: " + Excerpt.of(text.strip()));
        }
        return matcher.toMatchResult();
    }

    private static String text(FileBytes file, long position, int length) throws IOException {
        return new String(file.copy(position, length), ISO_8859_1);
    }
}
