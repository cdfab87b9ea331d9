package tessera.io.matrix;

import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.EnumDataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.Scalar;

/**
 * How an HDF5 type stores numbers, and what the attributes of the CF conventions make of them. A stored number is missing if
 * it is the {@code _FillValue} or a {@code missing_value}, or outside the valid range. Any other stands for itself times
 * {@code scale_factor}, plus {@code add_offset}.
 */
final class Hdf5Numbers {
    final Scalar type;
    final ByteOrder order;
    private double[] missing = {};
    private double least = Double.NEGATIVE_INFINITY;
    private double greatest = Double.POSITIVE_INFINITY;
    private boolean rangeIsUnpacked;
    private double scale = 1;
    private double offset;

    private Hdf5Numbers(Scalar type, ByteOrder order) {
        this.type = type;
        this.order = order;
    }

    /** Empty unless the type is one of the usual machine types, or h5py's Boolean. */
    static Optional<Hdf5Numbers> of(DataType stored) {
        return of(stored, false);
    }

    /** The same for a whole data set, with its attributes. */
    static Optional<Hdf5Numbers> of(Dataset dataset, Hdf5Slabs slabs) {
        // NetCDF's classic model has no unsigned types, and marks them so.
        Attribute mark = dataset.getAttribute("_Unsigned");
        boolean unsigned = mark != null && "true".equalsIgnoreCase(String.valueOf(mark.getData()));
        return of(dataset.getDataType(), unsigned).map(numbers -> numbers.follow(dataset, slabs, unsigned));
    }

    private static Optional<Hdf5Numbers> of(DataType stored, boolean unsigned) {
        int bits = stored.getSize() * Byte.SIZE;
        return switch (stored) {
            case FixedPoint type
            when type.getBitPrecision() == bits ->
                Scalar.of(type.isSigned() && !unsigned ? 'i' : 'u', type.getSize())
                        .map(scalar -> new Hdf5Numbers(scalar, type.getByteOrder()));
            case FloatingPoint type
            when type.getBitPrecision() == bits && type.getMantissaSize() == mantissa(bits) ->
                Scalar.of('f', type.getSize()).map(scalar -> new Hdf5Numbers(scalar, type.getByteOrder()));
            case EnumDataType type
            when bits == Byte.SIZE && type.getEnumMapping().equals(Map.of(0, "FALSE", 1, "TRUE")) ->
                Optional.of(new Hdf5Numbers(Scalar.BOOLEAN, ByteOrder.LITTLE_ENDIAN));
            default -> Optional.empty();
        };
    }

    private static int mantissa(int bits) {
        return (bits == Double.SIZE ? Double.PRECISION : bits == Float.SIZE ? Float.PRECISION : 11) - 1;
    }

    private Hdf5Numbers follow(Dataset dataset, Hdf5Slabs slabs, boolean unsigned) {
        // NetCDF leaves its default fill value, which has no attribute, where nothing was written. Bytes have none.
        DoubleStream unwritten = isNetCdf(dataset) && type.bytes() > 1 && !unsigned
                ? slabs.fillValue().stream().mapToDouble(value -> type.get(value.order(order), 0))
                : DoubleStream.empty();
        missing = DoubleStream.concat(
                        unwritten,
                        DoubleStream.concat(
                                stored(dataset, "_FillValue", unsigned), stored(dataset, "missing_value", unsigned)))
                .distinct()
                .toArray();
        double[] range = stored(dataset, "valid_range", unsigned).toArray();
        least = range.length == 2
                ? range[0]
                : stored(dataset, "valid_min", unsigned).findFirst().orElse(least);
        greatest = range.length == 2
                ? range[1]
                : stored(dataset, "valid_max", unsigned).findFirst().orElse(greatest);
        scale = values(dataset, "scale_factor", false).findFirst().orElse(1);
        offset = values(dataset, "add_offset", false).findFirst().orElse(0);
        // Against the conventions, NOAA's reanalyses and others give the range of packed integers in real units.
        rangeIsUnpacked = type.kind() == Kind.INTEGER
                && Stream.of("valid_range", "valid_min", "valid_max")
                        .map(dataset::getAttribute)
                        .anyMatch(bound -> bound != null && bound.getDataType() instanceof FloatingPoint);
        return this;
    }

    private static boolean isNetCdf(Dataset dataset) {
        return dataset.getHdfFile().getAttribute("_NCProperties") != null
                || dataset.getAttribute("_Netcdf4Dimid") != null
                || dataset.getFileAsPath().toString().matches("(?is).*\\.nc4?");
    }

    /** An attribute to compare stored numbers with, rounded as they are. */
    private DoubleStream stored(Dataset dataset, String name, boolean unsigned) {
        return values(dataset, name, unsigned).map(value -> type == Scalar.FLOAT32 ? (float) value : value);
    }

    private static DoubleStream values(Dataset dataset, String name, boolean unsigned) {
        Attribute attribute = dataset.getAttribute(name);
        if (attribute == null || attribute.isEmpty()) {
            return DoubleStream.empty();
        }
        Optional<Hdf5Numbers> numbers = of(attribute.getDataType(), unsigned);
        if (numbers.isEmpty()) {
            return DoubleStream.of(Double.parseDouble(String.valueOf(attribute.getData())));
        }
        Scalar type = numbers.get().type;
        ByteBuffer bytes = attribute.getBuffer().slice().order(numbers.get().order);
        return IntStream.range(0, Math.toIntExact(attribute.getSize()))
                .mapToDouble(k -> type.get(bytes, k * type.bytes()));
    }

    Kind kind() {
        return isScaled() ? Kind.NUMBER : type.kind();
    }

    private boolean isScaled() {
        return scale != 1 || offset != 0;
    }

    void unpack(double[] values, int from, int to) {
        for (double mark : missing) {
            for (int k = from; k < to; k++) {
                values[k] = values[k] == mark ? Double.NaN : values[k];
            }
        }
        for (int k = from; (Double.isFinite(least) || Double.isFinite(greatest)) && k < to; k++) {
            double judged = rangeIsUnpacked ? values[k] * scale + offset : values[k];
            values[k] = judged < least || judged > greatest ? Double.NaN : values[k];
        }
        for (int k = from; isScaled() && k < to; k++) {
            values[k] = values[k] * scale + offset;
        }
    }
}
