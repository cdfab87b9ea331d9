#!/usr/bin/env bash
# Runs a Tessera command with a rank on each task. Options to sbatch override those below:
#
#   sbatch --nodes 4 docker/tessera.sbatch glm data.csv --formula 'y ~ .' --family binomial
#
# TESSERA names the launcher if it is not on PATH. Load your site's MPI module first.
#SBATCH --job-name=tessera
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=16
#SBATCH --mem=0
#SBATCH --time=1:00:00
#SBATCH --output=tessera-%j.out
#SBATCH --error=tessera-%j.err
set -euo pipefail

# Open MPI joins through pmix and the MPICH family through pmi2: set SLURM_MPI_TYPE if the site's default is neither.
exec srun --kill-on-bad-exit --cpus-per-task "${SLURM_CPUS_PER_TASK:-1}" "${TESSERA:-tessera}" "$@"
