package tessera.io.matrix;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.jhdf.HdfFile;
import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import io.jhdf.api.Group;
import io.jhdf.api.Link;
import io.jhdf.api.Node;
import io.jhdf.storage.HdfBackingStorage;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Collectors;
import tessera.io.Input;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.TableFile;
import tessera.io.file.FileBytes;
import tessera.table.text.Excerpt;

/** An open HDF5 or NetCDF-4 file, and the choice of what to read in it. */
record Hdf5File(Input input, FileBytes bytes, HdfFile root) implements Closeable {
    private static final int MOST_LISTED = 8;
    private static final int MOST_SEARCHED = 1000;

    /** What reads from a file, and closes it in the end. */
    interface Owner<T> {
        T of(Hdf5File file) throws IOException;
    }

    static <T> T open(Input input, Owner<T> owner) throws IOException {
        return FileBytes.open(input.path(), input.size(), bytes -> {
            if (new String(bytes.copy(0, 3), US_ASCII).equals("CDF")) {
                throw new Fault(
                        "it is classic NetCDF, and only NetCDF-4 is read. Convert it with 'nccopy -k nc4 IN OUT'");
            }
            var root = new HdfFile(input.path());
            try {
                if (root.getHdfBackingStorage().getSuperblock().getEndOfFileAddress() > bytes.size()) {
                    throw new EOFException();
                }
                return owner.of(new Hdf5File(input, bytes, root));
            } catch (IOException | RuntimeException e) {
                root.close();
                throw e;
            }
        });
    }

    HdfBackingStorage storage() {
        return root.getHdfBackingStorage();
    }

    boolean holdsMatrix() throws IOException {
        return dimensions(chosen().getFirst()) == 2;
    }

    StoredArray matrix() throws IOException {
        return Hdf5Array.of(this, chosen().getFirst());
    }

    TableFile table() throws IOException {
        return holdsMatrix() ? new ArrayColumns(matrix()) : new Hdf5Columns(this, chosen());
    }

    /** One data set with two dimensions, or some with one dimension and the same length. */
    private List<Dataset> chosen() throws IOException {
        List<Dataset> chosen = member() instanceof Group group ? inGroup(group) : List.of((Dataset) member());
        int dimensions = dimensions(chosen.getFirst());
        if (dimensions != 1 && dimensions != 2) {
            throw new Fault(describe(chosen.getFirst()) + " has " + dimensions + " dimensions, and a matrix has two");
        }
        return chosen;
    }

    /** Its only data set, not counting the coordinates along that one's axes; or else all its vectors, as columns. */
    private List<Dataset> inGroup(Group group) throws Fault {
        List<Dataset> all = below(group);
        List<Dataset> data =
                all.stream().filter(dataset -> !isCoordinate(dataset)).toList();
        if (data.size() == 1 && (dimensions(data.getFirst()) > 1 || all.size() == 1)) {
            return data;
        }
        boolean columns = !all.isEmpty()
                && all.stream()
                        .allMatch(dataset -> dataset.getParent().getAddress() == group.getAddress()
                                && Arrays.equals(
                                        dataset.getDimensionsAsLong(),
                                        new long[] {all.getFirst().getSize()}));
        if (!columns) {
            throw new Fault(
                    (all.isEmpty() ? "there is no data there" : "it is not one matrix or table") + choices(all));
        }
        return all;
    }

    private Node member() throws Fault {
        Node node = root;
        for (String name : input.member().split("/", -1)) {
            if (!name.isEmpty()) {
                Node child = node instanceof Group group ? group.getChildren().get(name) : null;
                if (child == null || (child instanceof Link link && link.isBrokenLink())) {
                    throw new Fault("it has nothing named '" + Excerpt.of(input.member()) + "'" + choices(below(root)));
                }
                node = child instanceof Link link ? link.getTarget() : child;
            }
        }
        return node;
    }

    /** The data sets in a group and its sub-groups, without lone values and NetCDF's placeholders for dimensions. */
    private static List<Dataset> below(Group top) {
        var found = new ArrayList<Dataset>();
        var seen = new HashSet<Long>();
        var groups = new ArrayDeque<>(List.of(top));
        while (!groups.isEmpty() && found.size() < MOST_SEARCHED && seen.size() < MOST_SEARCHED) {
            for (Node child : groups.remove().getChildren().values()) {
                if (child instanceof Group group && seen.add(group.getAddress())) {
                    groups.add(group);
                } else if (child instanceof Dataset dataset
                        && dimensions(dataset) > 0
                        && !text(dataset, "NAME").startsWith("This is a netCDF dimension but not")) {
                    found.add(dataset);
                }
            }
        }
        found.sort(Comparator.comparing(Dataset::getPath));
        return found;
    }

    private String choices(List<Dataset> datasets) {
        if (datasets.isEmpty()) {
            return "";
        }

        return ". Name a data set or a group of columns, as in " + input.path() + ":"
                + Excerpt.of(datasets.getFirst().getPath()) + ". It holds "
                + datasets.stream().limit(MOST_LISTED).map(Hdf5File::describe).collect(Collectors.joining(", "))
                + (datasets.size() > MOST_LISTED ? " and more" : "");
    }

    private static String describe(Dataset dataset) {
        return Excerpt.of(dataset.getPath())
                + Arrays.stream(dataset.getDimensionsAsLong())
                        .mapToObj(Long::toString)
                        .collect(Collectors.joining(" x ", " (", ")"));
    }

    private static boolean isCoordinate(Dataset dataset) {
        return text(dataset, "CLASS").equals("DIMENSION_SCALE");
    }

    private static String text(Dataset dataset, String name) {
        Attribute attribute = dataset.getAttribute(name);
        return attribute == null ? "" : String.valueOf(attribute.getData());
    }

    private static int dimensions(Dataset dataset) {
        return dataset.getDimensionsAsLong().length;
    }

    @Override
    public void close() throws IOException {
        try (bytes) {
            root.close();
        }
    }
}
