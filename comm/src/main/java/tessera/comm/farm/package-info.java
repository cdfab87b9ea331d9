/** Many independent jobs on the ranks of one communicator: the task farm, its failures and its progress. */
@NullMarked
package tessera.comm.farm;

import org.jspecify.annotations.NullMarked;
