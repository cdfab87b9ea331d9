package tessera.io.matrix;

import io.jhdf.HdfFile;
import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import tessera.io.binary.Scalar;

/** What NetCDF-4 adds to HDF5: variables that share dimensions, and fill values that no attribute names. */
final class NetCdf {
    private final HdfFile file;

    /** The lengths of unlimited dimensions, by the address of the data set that stands for each. */
    private final Map<Long, Long> lengths = new HashMap<>();

    NetCdf(HdfFile file) {
        this.file = file;
    }

    static boolean isVariable(Dataset dataset) {
        return dataset.getHdfFile().getAttribute("_NCProperties") != null
                || dataset.getAttribute("_Netcdf4Dimid") != null
                || dataset.getAttribute("_Netcdf4Coordinates") != null
                || dataset.getFileAsPath().toString().matches("(?is).*\\.nc4?");
    }

    /** Whether a data set stands for a dimension, with or without coordinates along it. */
    static boolean isDimension(Dataset dataset) {
        return CfAttributes.text(dataset, "CLASS").equals("DIMENSION_SCALE");
    }

    /** Whether it stands for a dimension and holds no values. */
    static boolean isPlaceholder(Dataset dataset) {
        return CfAttributes.text(dataset, "NAME").startsWith("This is a netCDF dimension but not");
    }

    /** What NetCDF's libraries write for a missing value, unless a variable names its own. Bytes have none. */
    static Optional<BigDecimal> defaultFill(Scalar type) {
        return Optional.ofNullable(
                switch (type) {
                    case FLOAT64, FLOAT32 -> BigDecimal.TWO.pow(119).multiply(BigDecimal.valueOf(15)); // 9.97e36
                    case INT64 -> BigDecimal.valueOf(Long.MIN_VALUE + 2);
                    case INT32 -> BigDecimal.valueOf(Integer.MIN_VALUE + 1);
                    case INT16 -> BigDecimal.valueOf(Short.MIN_VALUE + 1);
                    case UINT64 -> BigDecimal.TWO.pow(Long.SIZE).subtract(BigDecimal.TWO);
                    case UINT32 -> BigDecimal.valueOf(0xFFFF_FFFFL);
                    case UINT16 -> BigDecimal.valueOf(0xFFFF);
                    case FLOAT16, INT8, UINT8, BOOLEAN -> null;
                });
    }

    /**
     * A data set's shape as NetCDF reports it. An unlimited dimension is as long as the longest variable along it, while
     * each variable is stored only as far as it was written.
     */
    long[] shape(Dataset dataset) {
        long[] shape = dataset.getDimensionsAsLong().clone();
        long[] greatest = dataset.getMaxSize();
        for (int axis = 0; greatest != null && axis < shape.length; axis++) {
            if (greatest[axis] == Hdf5Chunks.UNLIMITED && isVariable(dataset)) {
                OptionalLong dimension = dimension(dataset, axis);
                if (dimension.isPresent()) {
                    shape[axis] = Math.max(shape[axis], lengths.computeIfAbsent(dimension.getAsLong(), this::length));
                }
            }
        }
        return shape;
    }

    private static OptionalLong dimension(Dataset variable, int axis) {
        if (axis == 0 && isDimension(variable)) {
            return OptionalLong.of(variable.getAddress());
        }
        Attribute list = variable.getAttribute("DIMENSION_LIST");
        return list != null
                        && list.getData() instanceof Object[] axes
                        && axes[axis] instanceof long[] addresses
                        && addresses.length > 0
                ? OptionalLong.of(addresses[0])
                : OptionalLong.empty();
    }

    /** A dimension lists the variables that use it, each with the axis on which it does. */
    private long length(long address) {
        var dimension = (Dataset) file.getNodeByAddress(address);
        long length = isPlaceholder(dimension) ? 0 : dimension.getDimensionsAsLong()[0];
        Attribute list = dimension.getAttribute("REFERENCE_LIST");
        if (list != null
                && list.getData() instanceof Map<?, ?> users
                && users.get("dataset") instanceof long[] variables) {
            Object axes = Objects.requireNonNull(users.get("dimension"));
            for (int k = 0; k < variables.length; k++) {
                long[] shape = ((Dataset) file.getNodeByAddress(variables[k])).getDimensionsAsLong();
                length = Math.max(length, shape[(int) Array.getLong(axes, k)]);
            }
        }
        return length;
    }
}
