package tessera.io.matrix;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.jhdf.HdfFile;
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
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tessera.io.Input;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.TableFile;
import tessera.io.file.FileBytes;
import tessera.table.text.Excerpt;

/** An open HDF5 or NetCDF-4 file, and the choice of what to read in it. */
record Hdf5File(Input input, FileBytes bytes, HdfFile root, NetCdf netCdf) implements Closeable {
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
            var root = new HdfFile(input.path().toAbsolutePath());
            try {
                if (root.getHdfBackingStorage().getSuperblock().getEndOfFileAddress() > bytes.size()) {
                    throw new EOFException();
                }
                return owner.of(new Hdf5File(input, bytes, root, new NetCdf(root)));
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

    TableFile table(Hdf5Units units) throws IOException {
        List<Dataset> chosen = chosen();
        if (dimensions(chosen.getFirst()) == 2) {
            units.note(input, Hdf5Units.EVERY_COLUMN, chosen.getFirst());
            return new ArrayColumns(Hdf5Array.of(this, chosen.getFirst()));
        }
        var columns = new TreeMap<String, Dataset>();
        chosen.forEach(dataset -> columns.put(dataset.getName(), dataset));
        Collection<Node> children =
                member() instanceof Group group ? group.getChildren().values() : List.of();
        for (Node child : children) {
            if (child instanceof Link link
                    && !link.isBrokenLink()
                    && link.getTarget() instanceof Dataset target
                    && Arrays.equals(netCdf.shape(target), netCdf.shape(chosen.getFirst()))) {
                columns.put(link.getName(), (Dataset) follow(link));
            }
        }
        columns.forEach((name, dataset) -> units.note(input, name, dataset));
        return new Hdf5Columns(this, columns);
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
                all.stream().filter(dataset -> !NetCdf.isDimension(dataset)).toList();
        if (data.size() == 1 && (dimensions(data.getFirst()) > 1 || all.size() == 1)) {
            return data;
        }
        boolean columns = !all.isEmpty()
                && all.stream()
                        .allMatch(dataset -> dataset.getParent().getAddress() == group.getAddress()
                                && dimensions(dataset) == 1
                                && Arrays.equals(netCdf.shape(dataset), netCdf.shape(all.getFirst())));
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
                node = child instanceof Link link ? follow(link) : child;
            }
        }
        return node;
    }

    /** A link may not lead out of the file, since only this file's bytes are read and watched for changes. */
    private Node follow(Link link) throws Fault {
        Node target = link.getTarget();
        if (!target.getHdfFile().equals(root)) {
            throw new Fault(Excerpt.of(link.getPath()) + " is a link into another file. Read " + target.getFileAsPath()
                    + ":" + Excerpt.of(target.getPath()) + " instead");
        }
        return target;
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
                        && !NetCdf.isPlaceholder(dataset)) {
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
