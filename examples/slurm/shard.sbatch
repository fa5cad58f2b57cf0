#!/usr/bin/env bash
# One task of the job array that submit.sh starts: shard.sbatch FILE SHARDS OUT [FLAG…]
#SBATCH --job-name=arena-shard
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=4G
#SBATCH --time=4:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
file=$1 shards=$2 out=$3
shift 3
games=$out/shards/$SLURM_ARRAY_TASK_ID-of-$shards.jsonl

# SQLite is not safe on a network file system, so the database is on the node's own disk.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export ARENA_DB=$scratch/arena.db TMPDIR=$scratch

if [[ -s $games ]]; then
  arena import "$games"
fi
arena tournament "$file" --shard "$SLURM_ARRAY_TASK_ID/$shards" --jobs "$SLURM_CPUS_PER_TASK" "$@"

# Renaming is atomic, so if this task is killed, the file has either the whole shard or its old contents.
partial=$games.$SLURM_JOB_ID.partial
arena export >"$partial"
mv "$partial" "$games"
