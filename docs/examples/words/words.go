// Package words is the example of the README: a function with a slow line for bench to find.
package words

import "strings"

// Count returns how often a word occurs in a text, in any case.
func Count(text, word string) int {
	word = strings.ToLower(word)
	count := 0
	for found := range strings.FieldsSeq(text) {
		if strings.ToLower(found) == word {
			count++
		}
	}
	return count
}
