// Package ui words what boardbench shows to people: it makes users' text safe to print,
// and suggests the name that was meant by a mistyped one.
package ui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable escapes, as Go does, every character that has no shape and every byte that is not
// UTF-8. Such text could otherwise move a terminal's cursor or forge a line of output.
func Printable(text string) string { return escape(text, unicode.IsGraphic) }

// PrintableLines is Printable for a message, which keeps its own line breaks and tabs.
func PrintableLines(message string) string {
	isKept := func(r rune) bool { return r == '\n' || r == '\t' || unicode.IsGraphic(r) }
	return escape(strings.ReplaceAll(message, "\r\n", "\n"), isKept)
}

// PrintableNames applies Printable to the names wherever the text has them, and leaves the rest as it is.
func PrintableNames(text string, names []string) string {
	longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) } // one name may be part of another
	for _, name := range slices.SortedFunc(slices.Values(names), longestFirst) {
		text = strings.ReplaceAll(text, name, Printable(name))
	}
	return text
}

// Excerpt is Printable for a line of a program's output, cut to the given number of characters.
// Excerpt escapes unusual spaces too, because one of them can be all that is wrong with an answer.
func Excerpt(line string, width int) string {
	isKept := func(r rune) bool { return r == '\t' || unicode.IsPrint(r) }
	count := 0
	for i := range line {
		if count == width {
			return escape(line[:i], isKept) + "..."
		}
		count++
	}
	return escape(line, isKept)
}

func escape(text string, isKept func(rune) bool) string {
	var escaped strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		isInvalid := r == utf8.RuneError && size == 1
		if isKept(r) && !isInvalid {
			escaped.WriteString(text[:size])
		} else {
			escaped.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		}
		text = text[size:]
	}
	return escaped.String()
}
