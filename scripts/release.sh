#!/usr/bin/env bash
# Builds the six release archives, without cgo, and their SHA256SUMS.
# Usage: scripts/release.sh VERSION [DIR [OS/ARCH...]]
# DIR is dist/VERSION by default. It must not exist, and appears only when it is whole.
set -euo pipefail

fail() {
	echo "release.sh: $*" >&2
	exit 2
}

version=${1:-}
[[ $version =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] ||
	fail "expected a version such as v1.2.3, found '$version'; usage: release.sh VERSION [DIR [OS/ARCH...]]"
root=$(cd "$(dirname "$0")/.." && pwd)
out=${2:-$root/dist/$version}
platforms=("${@:3}")
[[ $# -gt 2 ]] || platforms=({linux,darwin,windows}/{amd64,arm64})
[[ ! -e $out ]] || fail "$out exists already"
[[ ${platforms[*]} != *windows* ]] || command -v zip >/dev/null || fail "the Windows archives need zip"

mkdir -p "$(dirname "$out")"
work=$(mktemp -d "$(cd "$(dirname "$out")" && pwd)/.release.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir "$work/archives"

for platform in "${platforms[@]}"; do
	os=${platform%/*} arch=${platform#*/}
	name=boardbench-$version-$os-$arch
	echo "building $name" >&2
	mkdir "$work/$name"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -C "$root" -trimpath \
		-ldflags "-s -w -X main.releaseVersion=$version" -o "$work/$name/" ./cmd/boardbench
	for extra in LICENSE README.md CHANGELOG.md docs; do
		cp -R "$root/$extra" "$work/$name/"
	done
	if [[ $os == windows ]]; then
		(cd "$work" && zip -qr "archives/$name.zip" "$name")
	else
		tar -C "$work" -czf "$work/archives/$name.tar.gz" "$name"
	fi
done

checksum=(sha256sum)
command -v sha256sum >/dev/null || checksum=(shasum -a 256)
(cd "$work/archives" && "${checksum[@]}" boardbench-* >SHA256SUMS)
mv "$work/archives" "$out"
echo "$out"
