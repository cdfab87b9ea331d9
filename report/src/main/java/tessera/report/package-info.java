/** Fitted models and principal components as text, JSON, tables, plots or a web page. Uses glm, dmat, io and table. */
@NullMarked
package tessera.report;

import org.jspecify.annotations.NullMarked;
