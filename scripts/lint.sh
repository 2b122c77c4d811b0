#!/usr/bin/env bash
# Runs gofmt, go vet and golangci-lint 2.x on every module, tests included.
# Usage: scripts/lint.sh
set -euo pipefail
cd "$(dirname "$0")/.."

PATH=$PWD/.ci/bin:$PATH:$(go env GOPATH)/bin
if ! command -v golangci-lint >/dev/null; then
	echo "lint.sh: golangci-lint is not installed; .ci/install-linter puts it in .ci/bin" >&2
	exit 2
fi

# The linter's cache names files by their whole paths. With another checkout's entries it
# would look for nolint comments in that checkout, which may be gone, so each gets its own.
GOLANGCI_LINT_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/golangci-lint-boardbench/$(pwd | cksum | cut -d' ' -f1)
export GOLANGCI_LINT_CACHE

unformatted=$(gofmt -l .)
if [[ -n $unformatted ]]; then
	printf 'lint.sh: run gofmt -w on:\n%s\n' "$unformatted" >&2
	exit 1
fi

find . -name go.mod -not -path './.*' -not -path '*/testdata/*' | sort | while read -r module; do
	(cd "$(dirname "$module")" && go vet ./... && golangci-lint run ./...)
done

# These two build the files that Linux on amd64 leaves out. The flags are those with which
# .ci/run builds the archives, so that both use the same compiled packages.
flags="$(go env GOFLAGS) -trimpath '-gcflags=all=-N -l -dwarf=false'"
for platform in windows/amd64 darwin/arm64; do
	go list -f '{{if .IgnoredGoFiles}}{{.Dir}}{{end}}' ./... | tr '\n' '\0' |
		GOOS=${platform%/*} GOARCH=${platform#*/} CGO_ENABLED=0 GOFLAGS=$flags xargs -0 golangci-lint run
done
