#!/usr/bin/env bash
# Rewrites the committed assembly from the generators in engines/internal.
set -euo pipefail
cd "$(dirname "$0")/../engines/internal/asmgen"

generate() {
	go run . -kernels "$1" -out "$2"
	# Where 16 vector registers are too few, avo quietly takes those of AVX-512.
	if grep -Eq '\b[XY](1[6-9]|[23][0-9])\b|^// Requires:.*AVX512' "$2"; then
		echo "the $1 kernels need more than AVX2" >&2
		exit 1
	fi
}

generate stack ../../../engines/stack/avx2/kernels_amd64.s
generate king ../../../engines/king/avx2/kernels_amd64.s
generate moves ../../../internal/casefile/moves_amd64.s
go run . -kernels wide-stack -out ../../../engines/stack/avx512/kernels_amd64.s
go run . -kernels wide-moves -out ../../../internal/casefile/moves_wide_amd64.s

cd ../../..
for game in stack king; do
	kernels=$(go run ./engines/internal/neongen -kernels $game)
	echo "$kernels" >engines/$game/neon/kernels_arm64.s
done
