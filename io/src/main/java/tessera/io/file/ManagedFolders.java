package tessera.io.file;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;

/**
 * Refuses folders whose listing is not their table: those in which a log says which files count, and those that a job
 * has not finished writing. A file that is named by itself is always read.
 */
public final class ManagedFolders {
    /** A table format, and the entry that it keeps in a table's top folder. */
    private record Log(String format, String entry) {}

    private static final List<Log> LOGS = List.of(
            new Log("a Delta Lake", "_delta_log"),
            new Log("an Apache Hudi", ".hoodie"),
            new Log("a Spark Structured Streaming", "_spark_metadata"));

    private static final Pattern HIVE_TRANSACTION =
            Pattern.compile("(base_\\d{7}|(delete_)?delta_\\d{7}_\\d{7})(_v?\\d+)*");
    private static final Pattern DUCKLAKE_FILE = Pattern.compile("ducklake-[-\\p{XDigit}]{36}(-delete)?\\.parquet");
    private static final Pattern PARTIAL_COPY = Pattern.compile("(?s).*\\.(_COPYING_|crdownload|filepart|inprogress)");

    /** Databricks puts the number of a job's transaction into the names of its files, and of its markers. */
    private static final Pattern DATABRICKS_FILE = Pattern.compile("part-\\d+-tid-(\\d+)-.*");

    private final FileListing listing;
    private final Set<Path> checked = new HashSet<>();

    private ManagedFolders(FileListing listing) {
        this.listing = listing;
    }

    public static void refuse(FileListing listing) {
        if (listing.isOneNamedFile()) {
            return;
        }
        var folders = new ManagedFolders(listing);
        for (Path file : listing.files()) {
            try {
                folders.checkName(file);
                folders.checkUpwards(
                        FileListing.folderOf(file), true, name(file).endsWith(".parquet"));
            } catch (IOException e) {
                throw FileFailure.reading(file, e);
            }
        }
    }

    private void checkName(Path file) {
        String name = name(file);
        Path folder = FileListing.folderOf(file);
        if (DUCKLAKE_FILE.matcher(name).matches()) {
            throw logged(folder, "a DuckLake");
        }
        if (PARTIAL_COPY.matcher(name).matches()) {
            throw new TesseraException(file + " is a copy that has not finished. Wait for it, or delete it.");
        }
        Matcher job = DATABRICKS_FILE.matcher(name);
        if (job.matches()
                && listing.has(folder, "_started_" + job.group(1))
                && !listing.has(folder, "_committed_" + job.group(1))) {
            throw unfinished(folder, "_started_" + job.group(1), "_committed_" + job.group(1));
        }
    }

    /**
     * Checks a file's folder and those above it, also past the one that was named, which may be one partition of a table.
     *
     * @param inPartition whether all folders between this one and those that were walked are named {@code key=value}
     * @param parquet whether the file is Parquet; no other file can belong to a table that is further up than that
     */
    private void checkUpwards(@Nullable Path folder, boolean inPartition, boolean parquet) throws IOException {
        if (folder == null || !(inPartition || parquet) || !checked.add(folder)) {
            return;
        }
        Optional<String> format = tableFormat(folder);
        if (format.isPresent()) {
            throw logged(folder, format.get());
        }
        if (inPartition && listing.has(folder, "_temporary") && !listing.has(folder, "_SUCCESS")) {
            throw unfinished(folder, "_temporary", "_SUCCESS");
        }
        boolean isBase = folder.equals(listing.base());
        Path real = isBase || Files.isSymbolicLink(folder) ? folder.toRealPath() : folder;
        if (!real.equals(folder)) {
            checkUpwards(real, inPartition, parquet);
        }
        if (listing.wasWalked(folder) && !isBase) {
            checkUpwards(FileListing.folderOf(folder), true, parquet);
        } else if (real.equals(folder) && FileListing.isData(folder)) {
            // A table leaves out a hidden folder, so one that the user named is no part of a table above it.
            checkUpwards(folder.getParent(), inPartition && name(folder).contains("="), parquet);
        }
    }

    private Optional<String> tableFormat(Path folder) throws IOException {
        if (HIVE_TRANSACTION.matcher(name(folder)).matches()) {
            return Optional.of("a transactional Hive");
        }
        if (holds(folder, "metadata", "*.metadata.json*")) {
            return Optional.of("an Apache Iceberg");
        }
        if (holds(folder, "snapshot", "snapshot-[0-9]*") && listing.has(folder, "manifest")) {
            return Optional.of("an Apache Paimon");
        }
        return LOGS.stream()
                .filter(log -> listing.has(folder, log.entry))
                .map(Log::format)
                .findFirst();
    }

    private boolean holds(Path folder, String subFolder, String glob) throws IOException {
        Path place = folder.resolve(subFolder);
        if (!listing.has(folder, subFolder) || !Files.isDirectory(place) || !Files.isReadable(place)) {
            return false;
        }
        try (DirectoryStream<Path> matches = Files.newDirectoryStream(place, glob)) {
            return matches.iterator().hasNext();
        }
    }

    private static TesseraException logged(Path folder, String format) {
        return new TesseraException(subject(folder) + " belongs to " + format
                + " table. Its log says which files and rows count, and Tessera does not read that log. Export the"
                + " table as plain Parquet to another folder, with the program that wrote it, and read that.");
    }

    private static TesseraException unfinished(Path folder, String found, String lacking) {
        return new TesseraException(subject(folder) + " has " + found + " but no " + lacking
                + ", so the job that writes it is still running or has failed, and rows may be missing. Let the job"
                + " finish, or delete " + found + " to read the files as they are.");
    }

    private static String subject(Path folder) {
        return "The folder " + (folder.toString().isEmpty() ? folder.toAbsolutePath() : folder);
    }

    private static String name(Path path) {
        return String.valueOf(path.getFileName());
    }
}
