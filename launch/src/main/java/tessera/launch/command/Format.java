package tessera.launch.command;

/** The values of {@code --format}. */
enum Format {
    TEXT,
    JSON,
    CSV
}
