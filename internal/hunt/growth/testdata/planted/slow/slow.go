// Package slow has one planted fault in each function. The guilty lines end in a comment that names the target.
package slow

import (
	"bytes"
	"encoding/binary"
	"strings"
)

// Unfold returns the values of header lines. A line that starts with a space continues the one before.
func Unfold(header string) (values []string) {
	for line := range strings.Lines(header) {
		line = strings.TrimSuffix(line, "\n")
		if strings.HasPrefix(line, " ") && len(values) > 0 {
			values[len(values)-1] += line // FuzzConcatenation
		} else if _, value, ok := strings.Cut(line, ":"); ok {
			values = append(values, value)
		}
	}
	return values
}

// Placeholders counts the {{names}} in a template. An opener without a closer is plain text.
func Placeholders(template []byte) (count int) {
	for len(template) > 0 {
		if bytes.HasPrefix(template, []byte("{{")) {
			if end := bytes.Index(template, []byte("}}")); end >= 0 { // FuzzRescan
				template, count = template[end+2:], count+1
				continue
			}
		}
		template = template[1:]
	}
	return count
}

// Weight adds up the letters in each pair of brackets, if the brackets balance.
func Weight(s string) (weight int) {
	if strings.Count(s, "[") != strings.Count(s, "]") {
		return -1
	}
	var open []int
	for i := range len(s) {
		switch {
		case s[i] == '[':
			open = append(open, i)
		case s[i] == ']' && len(open) > 0:
			for _, c := range []byte(s[open[len(open)-1]:i]) { // FuzzNesting
				weight += int(c >> 6) // FuzzNesting
			}
			open = open[:len(open)-1]
		}
	}
	return weight
}

// Keys returns the distinct keys of a query.
func Keys(query string) (keys []string) {
next:
	for pair := range strings.SplitSeq(query, "&") {
		key, _, ok := strings.Cut(pair, "=")
		if !ok {
			return nil
		}
		for _, known := range keys { // FuzzDistinctKeys
			if known == key { // FuzzDistinctKeys
				continue next
			}
		}
		keys = append(keys, key)
	}
	return keys
}

// Run carries out a script of commands on a list.
func Run(script string) (list []string) {
	for line := range strings.Lines(script) {
		command, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch command {
		case "push":
			list = append(list, argument)
		case "pop":
			list = list[:max(0, len(list)-1)]
		case "unshift":
			list = append([]string{argument}, list...) // FuzzKeyword
		}
	}
	return list
}

// IsSum reports whether s is digits with plus signs and brackets. It tries each rule in turn, and remembers nothing.
func IsSum(s string) bool { return sum(s, 0) == len(s) }

func sum(s string, at int) int { // FuzzBacktracking
	if end := term(s, at); end >= 0 && end < len(s) && s[end] == '+' { // FuzzBacktracking
		return sum(s, end+1)
	}
	return term(s, at) // FuzzBacktracking
} // FuzzBacktracking

func term(s string, at int) int { // FuzzBacktracking
	if at < len(s) && s[at] == '(' { // FuzzBacktracking
		if end := sum(s, at+1); end >= 0 && end < len(s) && s[end] == ')' { // FuzzBacktracking
			return end + 1 // FuzzBacktracking
		}
	} else if at < len(s) && '0' <= s[at] && s[at] <= '9' { // FuzzBacktracking
		return at + 1 // FuzzBacktracking
	}
	return -1 // FuzzBacktracking
} // FuzzBacktracking

// Records decodes a magic number, the length of the rest, and records that each start with their length.
func Records(data []byte) (records [][]byte) {
	if len(data) < 8 || string(data[:4]) != "RECS" || int(binary.BigEndian.Uint32(data[4:])) != len(data)-8 {
		return nil
	}
	for data = data[8:]; len(data) > 0 && int(data[0]) < len(data); {
		length := int(data[0])
		records = append(records, data[1:1+length:1+length])
		data = bytes.Clone(data[1+length:]) // FuzzLengthPrefix
		records[len(records)-1] = bytes.Clone(records[len(records)-1])
	}
	return records
}
