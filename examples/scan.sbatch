#!/bin/bash
# Scans a dataset as a Slurm job array, then joins the shards:
#
#   job=$(sbatch --parsable examples/scan.sbatch OUT run_master.h5 --algorithm dispersion-extended)
#   sbatch --dependency="afterany:$job" --wrap 'spotcheck-cli merge OUT/shard-*.h5 -o OUT/scan.h5'
#
# OUT is a folder for the shards; the other arguments are those of "spotcheck-cli scan". Each task
# takes its share from the array's variables. To finish what a time limit cut short, submit the
# whole array again: every shard resumes, and a finished one ends at once.
#
# For GPUs, add --gres=gpu:1 to sbatch and "--a cuda" to the arguments.
#
#SBATCH --job-name=spotcheck
#SBATCH --array=1-8
#SBATCH --cpus-per-task=16
#SBATCH --time=1:00:00
#SBATCH --requeue
set -euo pipefail

declare -r out=$1
shift
mkdir -p "$out"
exec "${SPOTCHECK_CLI:-spotcheck-cli}" scan "$@" --threads "${SLURM_CPUS_PER_TASK:-1}" \
  --output "$out/shard-$SLURM_ARRAY_TASK_ID.h5"
