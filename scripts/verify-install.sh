#!/usr/bin/env bash
# Installs the last commit in three ways (from a checkout, by module path from a local
# git remote, from a release archive), and uses each binary in an empty folder with
# no Go toolchain in reach.
# Usage: scripts/verify-install.sh
set -euo pipefail
cd "$(dirname "$0")/.."

module=$(go list -m)
version=v0.0.1-verify
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git clone -q . "$work/checkout"
git -C "$work/checkout" tag "$version"

from_checkout() {
	GOBIN=$1 go install -C "$work/checkout" -buildvcs=true ./cmd/boardbench
}

# Git sends the module's address to the local clone, and may use nothing but files. A
# module cache of its own, filled from the usual one, keeps the made-up version out of that.
by_module_path() {
	local proxies
	proxies=file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)
	GOBIN=$1 GOMODCACHE=$work/modules GOPROXY=$proxies GOPRIVATE=${module%/*} GIT_ALLOW_PROTOCOL=file \
		GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$work/checkout.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
		go install -C "$work" -modcacherw -trimpath "$module/cmd/boardbench@$version"
}

from_archive() {
	"$work/checkout/scripts/release.sh" "$version" "$work/dist" "$(go env GOOS)/$(go env GOARCH)" >/dev/null
	tar -C "$1" --strip-components 1 -xzf "$work"/dist/*.tar.gz
}

expect() {
	if [[ $2 != *"$1"* ]]; then
		printf 'verify-install.sh: expected "%s" in:\n%s\n' "$1" "$2" >&2
		exit 1
	fi
}

use() (
	cd "$(mktemp -d "$work/empty.XXXXXX")"
	PATH=$1
	expect "$version" "$(boardbench --version)"
	expect $'A1\nA2' "$(echo 'A1 A2 1 L' | boardbench solve king)"
	boardbench hunt newgame2 --goal ends-at=100 --time 60s >found.in
	expect 100 "$(boardbench solve newgame2 found.in)"
	verdict=$(boardbench check newgame2 --time 2s -- boardbench solve newgame2)
	expect AC "$verdict"
	table=$(boardbench compare --quick --out comparison)
	expect queue "$table"
	expect Benchmark "$(<comparison/bench.txt)"
	expect '</html>' "$(<comparison/report.html)"
)

for way in from_checkout by_module_path from_archive; do
	mkdir "$work/$way"
	"$way" "$work/$way"
	use "$work/$way"
	echo "ok: $way"
done
