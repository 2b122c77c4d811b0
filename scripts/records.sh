#!/usr/bin/env bash
# Finds, extends and regenerates the records in gen/records.
#
# Usage: scripts/records.sh add GAME GOAL [HUNT FLAG...]
#          Goes on from the goal's record, if there is one, and keeps a better case.
#        scripts/records.sh regenerate [FILE...]
#          Runs the commands in each record again, and fails if they give another case.
#
# Examples: scripts/records.sh add newgame2 longest --seed 9 --evals 1000000
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

usage() {
	sed -n '4,9s/^# \{0,1\}//p' "$0" >&2
	exit 2
}

build() { (cd "$root" && go build -o "$work/boardbench" ./cmd/boardbench); }

hunt() { (cd "$work" && ./boardbench hunt "$@" >/dev/null); }

add() {
	local game=$1 goal=$2
	shift 2
	local record=$root/gen/records/$game/${goal//[=,]/-}.in flags=("$game" --goal "$goal" "$@")
	: >"$work/commands"
	if [[ -f $record ]]; then
		grep '^# command: ' "$record" >"$work/commands"
		cp "$record" "$work/best.in"
		flags+=(--from best.in)
	fi
	flags+=(--out best.in)
	hunt "${flags[@]}" 2>&1 | tee "$work/log" >&2
	local score
	score=$(sed -n 's/^boardbench: the best case \(.*\) (.*)$/\1/p' "$work/log")
	if [[ -f $record ]] && cmp -s "$record" "$work/best.in"; then
		echo "records.sh: $record stands" >&2
		return
	fi
	{
		cat "$work/commands"
		echo "# command: boardbench hunt ${flags[*]}"
		echo "# score: $score"
		grep -v '^#' "$work/best.in"
	} >"$work/record"
	mkdir -p "$(dirname "$record")"
	mv "$work/record" "$record"
}

regenerate() {
	local record flags
	(($#)) || set -- "$root"/gen/records/*/*.in
	for record; do
		if grep -Eq '^# command: .*--time' "$record"; then
			echo "records.sh: skipping $record, which depends on timing" >&2
			continue
		fi
		rm -f "$work/best.in"
		while read -ra flags; do
			hunt "${flags[@]}"
		done < <(sed -n 's/^# command: boardbench hunt //p' "$record")
		cmp <(grep -v '^#' "$record") <(grep -v '^#' "$work/best.in")
	done
}

case ${1:-} in
add) (($# >= 3)) || usage ;;
regenerate) ;;
*) usage ;;
esac
build
"$@"
