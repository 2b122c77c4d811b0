#!/usr/bin/env bash
# Checks the search against its targets, on two cores of an idle machine:
# ends-at=1000 and 1001 within 10 seconds on every seed, and longest past turn
# 10,000 (newgame) and 50,000 (newgame2) in 30 seconds on most seeds.
# Usage: scripts/hunt-targets.sh [SEEDS FOR LONGEST, default 3]
set -euo pipefail
cd "$(dirname "$0")/.."
longest_seeds=${1:-3}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/boardbench" ./cmd/boardbench
export GOMAXPROCS=2
TIMEFORMAT=%R
missed=0

for game in newgame newgame2; do
	for turn in 1000 1001; do
		found=0
		: >"$work/seconds"
		for seed in {1..10}; do
			if { time "$work/boardbench" hunt $game --goal ends-at=$turn --seed "$seed" --time 10s >"$work/case" 2>/dev/null; } 2>>"$work/seconds" &&
				[[ $("$work/boardbench" solve $game --engine queue --turns $turn "$work/case") == "$turn" ]]; then
				found=$((found + 1))
			fi
		done
		echo "$game ends-at=$turn: $found of 10 seeds, the slowest in $(sort -n "$work/seconds" | tail -1) s"
		((found == 10)) || missed=1
	done
done

for target in newgame:10000 newgame2:50000; do
	game=${target%:*} least=${target#*:} passed=0 turns=()
	for ((seed = 1; seed <= longest_seeds; seed++)); do
		"$work/boardbench" hunt "$game" --goal longest --seed $seed --time 30s >"$work/case" 2>/dev/null
		turn=$(sed -n '1s/.*turns=//p' "$work/case")
		turns+=("${turn:=1000}")
		((turn <= least)) || passed=$((passed + 1))
	done
	echo "$game longest: past turn $least on $passed of $longest_seeds seeds (${turns[*]})"
	((2 * passed > longest_seeds)) || missed=1
done
exit $missed
