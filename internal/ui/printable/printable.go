// Package printable escapes the control characters in users' text, which would
// otherwise move a terminal's cursor or forge a line of output.
package printable

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Name escapes every control character, as Go does. Bytes that are not UTF-8 stay as they are.
func Name(name string) string { return escape(name, "") }

// Message is Name for a message, which keeps its own line breaks and tabs.
func Message(message string) string { return escape(strings.ReplaceAll(message, "\r\n", "\n"), "\n\t") }

// Mentions escapes the names wherever the text has them, and leaves the rest as it is.
func Mentions(text string, names []string) string {
	longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) } // one may be part of another
	for _, name := range slices.SortedFunc(slices.Values(names), longestFirst) {
		text = strings.ReplaceAll(text, name, Name(name))
	}
	return text
}

func escape(text, kept string) string {
	var escaped strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		isControl := unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
		if isControl && !strings.ContainsRune(kept, r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			escaped.WriteString(text[:size])
		}
		text = text[size:]
	}
	return escaped.String()
}
