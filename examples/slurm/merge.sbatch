#!/usr/bin/env bash
# submit.sh runs this job after every shard has succeeded: merge.sbatch FILE OUT [FLAG…]
#SBATCH --job-name=arena-merge
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=4G
#SBATCH --time=1:00:00
#SBATCH --kill-on-invalid-dep=yes
#SBATCH --open-mode=append
set -euo pipefail
file=$1 out=$2
shift 2

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export ARENA_DB=$scratch/arena.db TMPDIR=$scratch

arena import "$out"/shards/*.jsonl
# An export has only games. This command stores the format and the entries, and retries entries that could not start.
arena tournament "$file" --jobs "$SLURM_CPUS_PER_TASK" --json "$@" >"$scratch/standings.json"
arena report last --out "$out/report"
arena export >"$scratch/games.jsonl"
mv "$scratch/games.jsonl" "$scratch/standings.json" "$out"
