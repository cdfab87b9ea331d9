/**
 * Apache Parquet, on the Hardwood library. Hardwood's public readers cannot start inside a row group and run threads of
 * their own, so this package walks the pages itself and hands each to Hardwood's page decoder; and it joins the ranks' column
 * chunks under one footer. Both need Hardwood's {@code internal} packages, which only the class {@code Hardwood} may use. Uses {@code
 * comm}, {@code table}, {@code io}, {@code io.binary} and {@code io.ipc}.
 */
@NullMarked
package tessera.io.parquet;

import org.jspecify.annotations.NullMarked;
