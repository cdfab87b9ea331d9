/**
 * Apache Parquet, on the Hardwood library. Hardwood's public readers cannot start inside a row group and run threads of
 * their own, so this package walks the pages itself and hands each to Hardwood's page decoder; and it joins the ranks' column
 * chunks under one footer. Both use Hardwood's {@code internal} packages, so a new version needs the tests' say. Uses {@code
 * comm}, {@code table}, {@code io}, {@code io.binary} and {@code io.arrow}.
 */
@NullMarked
package tessera.io.parquet;

import org.jspecify.annotations.NullMarked;
