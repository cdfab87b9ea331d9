/** A fitted model as text, JSON, a table or a web page. Uses glm and table. */
@NullMarked
package tessera.launch.report;

import org.jspecify.annotations.NullMarked;
