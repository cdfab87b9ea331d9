#!/usr/bin/env bash
# Runs a Tessera command from the Apptainer image, with a rank on each task. Options to sbatch override those below:
#
#   sbatch --nodes 4 docker/tessera-apptainer.sbatch glm data.csv --formula 'y ~ .' --family binomial
#
# TESSERA_IMAGE names the image if it is not ./tessera.sif.
#SBATCH --job-name=tessera
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=16
#SBATCH --mem=0
#SBATCH --time=1:00:00
#SBATCH --output=tessera-%j.out
#SBATCH --error=tessera-%j.err
set -euo pipefail

# The image's Open MPI joins through Slurm's PMIx. It has no munge, and its PMIx may be of another version than Slurm's.
export PMIX_MCA_psec=native PMIX_MCA_gds=hash
exec srun --mpi=pmix --kill-on-bad-exit --cpus-per-task "${SLURM_CPUS_PER_TASK:-1}" \
    apptainer run "${TESSERA_IMAGE:-tessera.sif}" "$@"
