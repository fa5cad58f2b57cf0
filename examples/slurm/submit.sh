#!/usr/bin/env bash
# Plays a tournament as a Slurm job array, and merges it into a report. Prints the ids of the array and of the merge.
#
#   submit.sh class.toml SHARDS OUT [FLAG…]
#
# The flags, such as --replay NAME, go to `arena tournament`. Every node must see `arena`, the tournament's files and
# OUT. Set a partition or an account in the #SBATCH lines of both jobs, or with SBATCH_PARTITION and SBATCH_ACCOUNT.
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
# Where there are several clusters, the id is followed by ;CLUSTER.
array=${array%%;*}
merge=$(sbatch --parsable --dependency="afterok:$array" --output="$out/logs/%j-merge.log" \
  "$here/merge.sbatch" "$file" "$out" "$@")
echo "$array ${merge%%;*}"
