// Package outside has a fuzz target for the HTML parser of golang.org/x/net, with an ordinary seed.
package outside

import (
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func FuzzHTML(f *testing.F) {
	f.Add(`<!DOCTYPE html><title>Hi</title><p class="a">Some <b>bold</b> text &amp; a <a href="/x">link</a>.</p>`)
	f.Fuzz(func(t *testing.T, s string) { html.Parse(strings.NewReader(s)) })
}
