package tessera.io.matrix;

import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.EnumDataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Optional;
import tessera.io.binary.Scalar;

/** The machine type that an HDF5 type of numbers amounts to. */
record Hdf5Type(Scalar scalar, ByteOrder order) {
    private static final int FLOAT16_PRECISION = 11;

    /** Empty unless the type is one of the usual machine types, or h5py's Boolean. */
    static Optional<Hdf5Type> of(DataType stored, boolean unsigned) {
        int bits = stored.getSize() * Byte.SIZE;
        return switch (stored) {
            case FixedPoint type
            when type.getBitPrecision() == bits ->
                Scalar.of(type.isSigned() && !unsigned ? 'i' : 'u', type.getSize())
                        .map(scalar -> new Hdf5Type(scalar, type.getByteOrder()));
            case FloatingPoint type
            when type.getBitPrecision() == bits && type.getMantissaSize() == mantissa(bits) ->
                Scalar.of('f', type.getSize()).map(scalar -> new Hdf5Type(scalar, type.getByteOrder()));
            case EnumDataType type
            when bits == Byte.SIZE && type.getEnumMapping().equals(Map.of(0, "FALSE", 1, "TRUE")) ->
                Optional.of(new Hdf5Type(Scalar.BOOLEAN, ByteOrder.LITTLE_ENDIAN));
            default -> Optional.empty();
        };
    }

    private static int mantissa(int bits) {
        return (bits == Double.SIZE ? Double.PRECISION : bits == Float.SIZE ? Float.PRECISION : FLOAT16_PRECISION) - 1;
    }
}
