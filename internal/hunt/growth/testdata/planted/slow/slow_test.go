package slow

import (
	"strings"
	"testing"
)

func FuzzConcatenation(f *testing.F) {
	f.Add("Host: example.com\nAccept: text/html\n")
	f.Fuzz(func(t *testing.T, header string) { Unfold(header) })
}

func FuzzRescan(f *testing.F) {
	f.Add([]byte("Dear {{name}}, your order {{id}} has shipped."))
	f.Fuzz(func(t *testing.T, template []byte) { Placeholders(template) })
}

func FuzzNesting(f *testing.F) {
	f.Add("[a, b] and [c]")
	f.Fuzz(func(t *testing.T, s string) { Weight(s) })
}

func FuzzDistinctKeys(f *testing.F) {
	separator := "&"
	seed := strings.Join([]string{"q=go", "page=2", "lang=en"}, separator)
	f.Add(3, seed)
	f.Fuzz(func(t *testing.T, most int, query string) {
		if len(Keys(query)) > most+strings.Count(query, separator) {
			t.Fatal("too many keys")
		}
	})
}

func FuzzKeyword(f *testing.F) {
	f.Add("push a\npush b\npop\n")
	f.Fuzz(func(t *testing.T, script string) { Run(script) })
}

func FuzzBacktracking(f *testing.F) {
	f.Add("1+(2+3)")
	f.Fuzz(func(t *testing.T, s string) { IsSum(s) })
}

func FuzzLengthPrefix(f *testing.F) {
	f.Add([]byte("RECS\x00\x00\x00\x0a\x03one\x05three"))
	f.Fuzz(func(t *testing.T, data []byte) { Records(data) })
}
