/**
 * Many independent jobs on the ranks of one communicator. {@link tessera.comm.farm.TaskFarm} is the front. Jobs run on
 * threads of their own, so that each rank's thread stays free to answer the others. Uses {@code tessera.comm}.
 */
@NullMarked
package tessera.comm.farm;

import org.jspecify.annotations.NullMarked;
