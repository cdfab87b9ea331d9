/**
 * Internal. What running a job takes on every transport: its settings, the ranks' threads, failures and clean-ups. Uses the JDK
 * alone.
 */
@NullMarked
package tessera.comm.job;

import org.jspecify.annotations.NullMarked;
