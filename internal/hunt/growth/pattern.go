package growth

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A text is a part of a pattern. A symbol below 256 is that byte, and any other is a field.
// Patterns share their texts, so no text is changed in place.
type text []symbol

type symbol uint32

func textOf(s string) text {
	t := make(text, len(s))
	for i := range t {
		t[i] = symbol(s[i])
	}
	return t
}

// replace returns a copy of t with another text in the place of t[from:to].
func (t text) replace(from, to int, with text) text { return slices.Concat(t[:from], with, t[to:]) }

// size returns the number of bytes that t stands for.
func (t text) size() int {
	size := len(t)
	for _, s := range t {
		if s.isField() {
			size += s.encoding().width - 1
		}
	}
	return size
}

// A quantity is the number that a field holds.
type quantity int

const (
	counter quantity = iota // the number of the repeat, for distinct keys
	countdown
	repeats // for a count that comes before its items
	rest    // the bytes after the field, for a length that comes before its contents
)

// quantityNames are both how a pattern shows the quantities and, but for rest, their Go expressions.
var quantityNames = [...]string{"i", "n-i", "n", "rest"}

// fieldMask keeps a field's value from being negative, or too wide for its encoding.
const fieldMask = 1<<24 - 1

// An encoding is how a field is written. Each has a fixed width, so that an input's size is known beforehand.
type encoding struct {
	name   string
	width  int
	append func(b []byte, v int) []byte
	code   string // the same as append, for the benchmark
}

// The first two encodings suit keys, and the others suit lengths.
const (
	digits = iota
	letters
	decimal
	varint
	be16
	le16
	be32
	le32
)

var encodings = [...]encoding{
	{"digits", 6, func(b []byte, v int) []byte { return strconv.AppendInt(b, int64(100000+v%900000), 10) },
		`strconv.AppendInt(data, int64(100000+v%900000), 10)`},
	{"letters", 4, func(b []byte, v int) []byte {
		return append(b, byte('a'+v/17576%26), byte('a'+v/676%26), byte('a'+v/26%26), byte('a'+v%26))
	}, `append(data, byte('a'+v/17576%26), byte('a'+v/676%26), byte('a'+v/26%26), byte('a'+v%26))`},
	{"decimal", 8, func(b []byte, v int) []byte { return fmt.Appendf(b, "%08d", v) }, `fmt.Appendf(data, "%08d", v)`},
	{"varint", 3, func(b []byte, v int) []byte { return append(b, byte(v)|128, byte(v>>7)|128, byte(v>>14)&127) },
		`append(data, byte(v)|128, byte(v>>7)|128, byte(v>>14)&127)`},
	{"be16", 2, func(b []byte, v int) []byte { return binary.BigEndian.AppendUint16(b, uint16(v)) },
		`binary.BigEndian.AppendUint16(data, uint16(v))`},
	{"le16", 2, func(b []byte, v int) []byte { return binary.LittleEndian.AppendUint16(b, uint16(v)) },
		`binary.LittleEndian.AppendUint16(data, uint16(v))`},
	{"be32", 4, func(b []byte, v int) []byte { return binary.BigEndian.AppendUint32(b, uint32(v)) },
		`binary.BigEndian.AppendUint32(data, uint32(v))`},
	{"le32", 4, func(b []byte, v int) []byte { return binary.LittleEndian.AppendUint32(b, uint32(v)) },
		`binary.LittleEndian.AppendUint32(data, uint32(v))`},
}

// field returns the symbol for a quantity plus an offset.
func field(q quantity, offset int16, encoding int) symbol {
	return symbol(uint16(offset))<<16 | symbol(q+1)<<8 | symbol(encoding)
}

func (s symbol) isField() bool       { return s >= 256 }
func (s symbol) quantity() quantity  { return quantity(s>>8&255 - 1) }
func (s symbol) offset() int         { return int(int16(s >> 16)) }
func (s symbol) encoding() *encoding { return &encodings[s&255] }

// formula returns a field's value, given how to write its quantity.
func (s symbol) formula(quantity string) string {
	if s.offset() == 0 {
		return quantity
	}
	return fmt.Sprintf("%s%+d", quantity, s.offset())
}

// The parts of a pattern, in order.
const (
	prefix = iota
	first  // repeated
	middle
	second // repeated
	suffix
)

func isRepeated(part int) bool { return part == first || part == second }

// A pattern is a family of inputs, one for each number of repeats n.
type pattern struct {
	parts    [5]text
	seed     int // gives the target's other arguments
	argument int // the one that takes the input
}

// unit returns the bytes that each repeat adds.
func (p pattern) unit() int { return p.parts[first].size() + p.parts[second].size() }

func (p pattern) size(n int) int {
	return p.parts[prefix].size() + p.parts[middle].size() + p.parts[suffix].size() + n*p.unit()
}

// within returns the largest n whose input has at most size bytes, or 1.
func (p pattern) within(size int) int { return max(1, (size-p.size(0))/max(1, p.unit())) }

func (p pattern) input(n int) []byte {
	size := p.size(n)
	b := make([]byte, 0, size)
	for part, t := range p.parts {
		times := 1
		if isRepeated(part) {
			times = n
		}
		start, hasField := len(b), slices.ContainsFunc(t, symbol.isField)
		for i := range times {
			if i > 0 && !hasField {
				b = append(b, bytes.Repeat(b[start:], times-1)...)
				break
			}
			for _, s := range t {
				if s.isField() {
					values := [...]int{i, n - i, n, size - len(b) - s.encoding().width}
					b = s.encoding().append(b, (values[s.quantity()]+s.offset())&fieldMask)
				} else {
					b = append(b, byte(s))
				}
			}
		}
	}
	return b
}

// flat returns the parts joined, each of them once.
func (p pattern) flat() text { return slices.Concat(p.parts[:]...) }

// tidy returns the same inputs with as few parts as can be.
func (p pattern) tidy() pattern {
	t := p.parts
	if len(t[first]) == 0 {
		t = [5]text{slices.Concat(t[prefix], t[middle]), t[second], nil, nil, t[suffix]}
	}
	if len(t[second]) == 0 {
		t[middle], t[suffix] = nil, slices.Concat(t[middle], t[suffix])
	}
	if len(t[first]) == 0 {
		t[prefix], t[suffix] = slices.Concat(t[prefix], t[suffix]), nil
	}
	p.parts = t
	return p
}

// terms describes each run of bytes in t, which it passes as a Go literal, and each field.
func (t text) terms(ofBytes func(literal string) string, ofField func(symbol) string) (terms []string) {
	for len(t) > 0 {
		var run []byte
		for ; len(t) > 0 && !t[0].isField(); t = t[1:] {
			run = append(run, byte(t[0]))
		}
		if len(run) > 0 {
			terms = append(terms, ofBytes(strconv.QuoteToASCII(string(run))))
		} else {
			terms, t = append(terms, ofField(t[0])), t[1:]
		}
	}
	return terms
}

// String writes the pattern as the user sees it, such as `"{" + (letters(i) + ":0,") × n`.
func (p pattern) String() string {
	var all []string
	for part, t := range p.tidy().parts {
		terms := t.terms(
			func(literal string) string { return literal },
			func(s symbol) string { return s.encoding().name + "(" + s.formula(quantityNames[s.quantity()]) + ")" })
		switch {
		case !isRepeated(part):
			all = append(all, terms...)
		case len(terms) == 1:
			all = append(all, terms[0]+" × n")
		case len(terms) > 1:
			all = append(all, "("+strings.Join(terms, " + ")+") × n")
		}
	}
	if len(all) == 0 {
		return `""`
	}
	return strings.Join(all, " + ")
}

// code returns Go statements that append the input for n repeats to a slice named data.
func (p pattern) code() string {
	var lines []string
	for part, t := range p.tidy().parts {
		ofField := func(s symbol) string {
			value := quantityNames[s.quantity()]
			if s.quantity() == rest {
				value = fmt.Sprintf("%d + %d*n - len(data)", p.size(0)-s.encoding().width, p.unit())
			} else if !isRepeated(part) {
				value = strings.ReplaceAll(value, "i", "0")
			}
			return fmt.Sprintf("{\nv := (%s) & %#x\ndata = %s\n}", s.formula(value), fieldMask, s.encoding().code)
		}
		terms := t.terms(func(literal string) string { return "data = append(data, " + literal + "...)" }, ofField)
		if isRepeated(part) && len(t) > 0 {
			terms = slices.Concat([]string{"for i := 0; i < n; i++ {"}, terms, []string{"}"})
		}
		lines = append(lines, terms...)
	}
	return strings.Join(lines, "\n")
}
