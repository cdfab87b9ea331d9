package tessera.io.matrix;

import io.jhdf.api.Dataset;
import io.jhdf.object.datatype.DataType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.Scalar;

/**
 * What the attributes of the CF conventions make of stored numbers. One is missing if it is the {@code _FillValue} or a
 * {@code missing_value}, or outside the valid range. Any other stands for itself times {@code scale_factor}, plus
 * {@code add_offset}.
 */
final class Hdf5Numbers {
    /** 64-bit integers that are missing: {@code first} and the next {@code span}, which is unsigned. */
    private record Interval(long first, long span) {
        boolean contains(long bits) {
            return Long.compareUnsigned(bits - first, span) <= 0;
        }
    }

    final Scalar type;
    final ByteOrder order;

    /** A double cannot tell large 64-bit integers apart, so they are judged by their bits. */
    private final Set<Interval> missingIntegers = new LinkedHashSet<>();

    private final Set<Double> missing = new LinkedHashSet<>();
    private double least = Double.NEGATIVE_INFINITY;
    private double greatest = Double.POSITIVE_INFINITY;
    private boolean rangeIsUnpacked;
    private double scale = 1;
    private double offset;

    private Hdf5Numbers(Hdf5Type stored) {
        type = stored.scalar();
        order = stored.order();
    }

    /** Numbers with no attributes. Empty if the type is none of numbers. */
    static Optional<Hdf5Numbers> of(DataType stored) {
        return Hdf5Type.of(stored, false).map(Hdf5Numbers::new);
    }

    /** The same for a whole data set, with its attributes. */
    static Optional<Hdf5Numbers> of(Dataset dataset, Hdf5Slabs slabs) throws Fault {
        // NetCDF's classic model has no unsigned types, and marks them so.
        boolean unsigned = CfAttributes.text(dataset, "_Unsigned").equalsIgnoreCase("true");
        Optional<Hdf5Numbers> numbers =
                Hdf5Type.of(dataset.getDataType(), unsigned).map(Hdf5Numbers::new);
        if (numbers.isPresent()) {
            var attributes = new CfAttributes(dataset, unsigned);
            numbers.get().readPacking(new CfAttributes(dataset, false));
            numbers.get().readMissingValues(attributes, slabs);
            numbers.get().readValidRange(attributes);
        }
        return numbers;
    }

    private void readPacking(CfAttributes attributes) throws Fault {
        scale = attributes.number("scale_factor").map(BigDecimal::doubleValue).orElse(scale);
        offset = attributes.number("add_offset").map(BigDecimal::doubleValue).orElse(offset);
    }

    private void readMissingValues(CfAttributes attributes, Hdf5Slabs slabs) throws Fault {
        var marks = new ArrayList<>(attributes.numbers("_FillValue"));
        marks.addAll(attributes.numbers("missing_value"));
        if (NetCdf.isVariable(attributes.dataset()) && type.bytes() > 1 && !attributes.unsigned()) {
            slabs.fillValue()
                    .flatMap(bytes -> CfAttributes.exact(type, bytes.order(order), 0))
                    .ifPresent(marks::add);
            if (attributes.dataset().getAttribute("_FillValue") == null) {
                NetCdf.defaultFill(type).ifPresent(marks::add);
            }
        }
        for (BigDecimal mark : marks) {
            if (isWideInteger()) {
                exclude(mark.setScale(0, RoundingMode.CEILING), mark.setScale(0, RoundingMode.FLOOR));
            } else {
                missing.add(asStored(mark));
            }
        }
    }

    private void readValidRange(CfAttributes attributes) throws Fault {
        List<BigDecimal> range = attributes.numbers("valid_range");
        BigDecimal low = range.size() == 2
                ? range.get(0)
                : attributes.number("valid_min").orElse(CfAttributes.HUGE.negate());
        BigDecimal high = range.size() == 2
                ? range.get(1)
                : attributes.number("valid_max").orElse(CfAttributes.HUGE);
        // Against the conventions, NOAA's reanalyses and others give the range of packed integers in real units.
        rangeIsUnpacked = isScaled()
                && type.kind() == Kind.INTEGER
                && Stream.of("valid_range", "valid_min", "valid_max").anyMatch(attributes::isFloatingPoint);
        if (isWideInteger() && !rangeIsUnpacked) {
            exclude(
                    CfAttributes.HUGE.negate(),
                    low.setScale(0, RoundingMode.CEILING).subtract(BigDecimal.ONE));
            exclude(high.setScale(0, RoundingMode.FLOOR).add(BigDecimal.ONE), CfAttributes.HUGE);
        } else {
            least = asStored(low);
            greatest = asStored(high);
        }
    }

    /** Makes missing those whole numbers from {@code first} to {@code last} that the 64-bit type can hold. */
    private void exclude(BigDecimal first, BigDecimal last) {
        BigDecimal smallest = type == Scalar.INT64 ? BigDecimal.valueOf(Long.MIN_VALUE) : BigDecimal.ZERO;
        BigDecimal from = first.max(smallest);
        BigDecimal to = last.min(smallest.add(BigDecimal.TWO.pow(Long.SIZE)).subtract(BigDecimal.ONE));
        if (from.compareTo(to) <= 0) {
            missingIntegers.add(new Interval(from.longValue(), to.subtract(from).longValue()));
        }
    }

    /** An attribute to compare stored numbers with, rounded as they are. */
    private double asStored(BigDecimal value) {
        return switch (type) {
            case FLOAT32 -> value.floatValue();
            case FLOAT16 -> Float.float16ToFloat(Float.floatToFloat16(value.floatValue()));
            default -> value.doubleValue();
        };
    }

    private boolean isWideInteger() {
        return type == Scalar.INT64 || type == Scalar.UINT64;
    }

    private boolean isScaled() {
        return scale != 1 || offset != 0;
    }

    Kind kind() {
        return isScaled() ? Kind.NUMBER : type.kind();
    }

    /** Turns the values that {@link Scalar#decode} made with these same arguments into those that they stand for. */
    void unpack(ByteBuffer stored, int first, int step, double[] values, int at, int count) {
        for (Interval interval : missingIntegers) {
            for (int k = 0; k < count; k++) {
                if (interval.contains(stored.getLong((first + k * step) * Long.BYTES))) {
                    values[at + k] = Double.NaN;
                }
            }
        }
        int end = at + count;
        for (double mark : missing) {
            for (int k = at; k < end; k++) {
                values[k] = values[k] == mark ? Double.NaN : values[k];
            }
        }
        for (int k = at; (Double.isFinite(least) || Double.isFinite(greatest)) && k < end; k++) {
            double judged = rangeIsUnpacked ? values[k] * scale + offset : values[k];
            values[k] = judged < least || judged > greatest ? Double.NaN : values[k];
        }
        for (int k = at; isScaled() && k < end; k++) {
            values[k] = values[k] * scale + offset;
        }
    }
}
