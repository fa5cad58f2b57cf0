#!/usr/bin/env bash
# Plays a tournament as a Slurm job array, and merges the results into a report. Prints the ids of both jobs.
#
#   submit.sh class.toml SHARDS OUT [FLAG…]
#
# The script passes the flags, such as --replay NAME, to `arena tournament`. Every node must be able to reach `arena`,
# the tournament's files and OUT. To choose a partition or an account, edit the #SBATCH lines of both jobs, or set
# SBATCH_PARTITION and SBATCH_ACCOUNT.
set -euo pipefail

if [[ $# -lt 3 || ! -f $1 || ! $2 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 TOURNAMENT_FILE SHARDS OUT [FLAG…]" >&2
  exit 2
fi
here=$(dirname "$0") file=$1 shards=$2 out=$3
shift 3
mkdir -p "$out/shards" "$out/logs"

array=$(sbatch --parsable --array="0-$((shards - 1))" --output="$out/logs/%A-shard-%a.log" \
  "$here/shard.sbatch" "$file" "$shards" "$out" "$@")
# If there are several clusters, the id is followed by ;CLUSTER.
array=${array%%;*}
merge=$(sbatch --parsable --dependency="afterok:$array" --output="$out/logs/%j-merge.log" \
  "$here/merge.sbatch" "$file" "$out" "$@")
echo "$array ${merge%%;*}"
