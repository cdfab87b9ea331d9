/**
 * Internal. What running a job takes on every transport: how it was launched, its settings, the ranks' threads, failures and
 * clean-ups. Uses the value types of {@code tessera.comm}.
 */
@NullMarked
package tessera.comm.job;

import org.jspecify.annotations.NullMarked;
