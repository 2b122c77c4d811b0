package growth

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
)

// A mutator makes new patterns out of old ones. The odds in this file are guesses, not fitted to any target.
type mutator struct {
	*rand.Rand
	words [][]text    // the literals of the code that has run, by declaration
	donor func() text // returns a seed, or a part of a pattern that was kept
}

func pick[T any](m *mutator, items []T) T { return items[m.IntN(len(items))] }

func (m *mutator) oneIn(n int) bool { return m.IntN(n) == 0 }

// mutate returns a pattern that differs from p by a few edits, and has something to repeat.
func (m *mutator) mutate(p pattern) pattern {
	for range pick(m, []int{1, 1, 1, 2, 2, 3, 5}) {
		switch part := pick(m, []int{prefix, prefix, first, first, first, middle, second, suffix}); m.IntN(16) {
		case 0, 1:
			p.parts = m.split(p.flat())
		case 2: // an edit may open a new path, and what lies on that path is worth repeating at once
			p.parts = m.split(m.edit(p.flat()))
		case 3:
			p.parts[part] = m.phrase()
		case 4:
			p.parts[part] = nil
		case 5: // an input that never ends makes a scan for the end fail
			clear(p.parts[pick(m, []int{middle, suffix}):])
		case 6:
			p.parts[second] = m.closer(p.parts[first])
		case 7: // what was repeated leads in to something new
			p.parts[prefix] = slices.Concat(p.parts[prefix], p.parts[first], m.maybe(m.word()))
			p.parts[first] = m.phrase()
		case 8: // one repeat sets the stage, such as a deep stack, and the other pays for it each time
			p.parts[second] = m.phrase()
			if m.oneIn(2) {
				p.parts[first], p.parts[second] = p.parts[second], p.parts[first]
			}
		case 9:
			p.parts[part] = m.withField(p.parts[part], isRepeated(part))
		default:
			p.parts[part] = m.edit(p.parts[part])
		}
	}
	if p.unit() == 0 {
		p.parts[first] = m.word()
	}
	return p
}

// split chooses one or two pieces of t to repeat.
func (m *mutator) split(t text) [5]text {
	from, to := m.span(t)
	parts := [5]text{prefix: t[:from], first: t[from:to], suffix: t[to:]}
	if m.oneIn(3) {
		t = t[to:]
		from, to = m.span(t)
		parts[middle], parts[second], parts[suffix] = t[:from], t[from:to], t[to:]
	}
	if m.oneIn(2) && (slices.Contains(parts[prefix], 0) || m.oneIn(4)) {
		return m.withLengths(parts)
	}
	return parts
}

func isWordy(s symbol) bool {
	return s.isField() || 'a' <= s|32 && s|32 <= 'z' || '0' <= s && s <= '9'
}

// span returns the bounds of a piece of t: some bytes, some whole words and marks, or an item with its separator.
func (m *mutator) span(t text) (from, to int) {
	if len(t) == 0 {
		return 0, 0
	}
	from = m.IntN(len(t))
	to = min(len(t), from+1+m.IntN(pick(m, []int{1, 2, 4, 8, 24, 64})))
	switch m.IntN(4) {
	case 0, 1:
		for from > 0 && isWordy(t[from-1]) && isWordy(t[from]) {
			from--
		}
		for to < len(t) && isWordy(t[to-1]) && isWordy(t[to]) {
			to++
		}
	case 2:
		separator := t[to-1]
		if end := slices.Index(t[from:], '\n'); end >= 0 && m.oneIn(2) {
			separator, to = '\n', from+end+1
		}
		for from > 0 && t[from-1] != separator {
			from--
		}
	}
	return from, to
}

func (m *mutator) piece(t text) text {
	from, to := m.span(t)
	return t[from:to]
}

func (m *mutator) maybe(t text) text { return pick(m, []text{t, nil}) }

// word returns a literal of the source, or a byte.
func (m *mutator) word() text {
	const marks = " \n\r\t\x00\xff\\\"'()[]{}<>,;:=&%/.*#-_+@!?|$`a0"
	switch {
	case len(m.words) > 0 && !m.oneIn(4):
		return pick(m, pick(m, m.words))
	case m.oneIn(4):
		return text{symbol(m.IntN(256))}
	}
	return text{symbol(marks[m.IntN(len(marks))])}
}

// phrase returns a few words and pieces of other inputs.
func (m *mutator) phrase() (t text) {
	for range pick(m, []int{1, 1, 1, 2, 2, 3}) {
		switch m.IntN(5) {
		case 0:
			t = append(t, m.donor()...)
		case 1, 2:
			t = append(t, m.piece(m.donor())...)
		default:
			t = append(t, m.word()...)
		}
	}
	return t
}

func (m *mutator) edit(t text) text {
	from, to := m.span(t)
	switch m.IntN(8) {
	case 0:
		return t.replace(from, to, nil)
	case 1:
		return t.replace(from, to, m.phrase())
	case 2: // another keyword in the same place
		for to = from; to < len(t) && isWordy(t[to]); to++ {
		}
		for from > 0 && isWordy(t[from-1]) {
			from--
		}
		return t.replace(from, to, m.word())
	case 3: // a binary format needs the rest to stay where it is
		word := m.word()
		if m.oneIn(2) {
			word = slices.Repeat(text{pick(m, []symbol{0, 1, 0x7f, 0xff, symbol(m.IntN(256))})}, 1<<m.IntN(3))
		}
		return t.replace(from, min(len(t), from+len(word)), word)
	case 4:
		opener := m.word()
		return t.replace(from, to, slices.Concat(opener, t[from:to], m.closer(opener)))
	}
	at := pick(m, []int{0, from, to, len(t)})
	return t.replace(at, at, m.phrase())
}

// closer guesses what ends the construct that opener begins: its brackets turned round, or an end tag.
func (m *mutator) closer(opener text) (closer text) {
	if at := slices.Index(opener, '<'); at >= 0 && m.oneIn(2) {
		name := opener[at+1:]
		if end := slices.IndexFunc(name, func(s symbol) bool { return !isWordy(s) }); end >= 0 {
			name = name[:end]
		}
		return slices.Concat(textOf("</"), name, textOf(">"))
	}
	for _, s := range slices.Backward(opener) {
		if i := bytes.IndexByte([]byte("([{<"), byte(s)); i >= 0 && !s.isField() {
			closer = append(closer, symbol(")]}>"[i]))
		}
	}
	if closer == nil {
		closer = slices.Clone(opener)
		slices.Reverse(closer)
	}
	return closer
}

// withField puts a counter into a repeated part, or a number of repeats or bytes into another.
func (m *mutator) withField(t text, repeated bool) text {
	at := m.IntN(len(t) + 1)
	if repeated && !m.oneIn(4) {
		// With an offset of 1, a key refers to the next one.
		key := field(pick(m, []quantity{counter, counter, countdown}), pick(m, []int16{0, 0, 0, 1}), m.IntN(letters+1))
		if at > 0 && m.oneIn(4) && isWordy(t[at-1]) { // a name that is both declared and used
			return replaceAll(t, t[at-1], text{t[at-1], key})
		}
		return t.replace(at, at, text{key})
	}
	holds := pick(m, []quantity{repeats, repeats, rest})
	if repeated {
		holds = pick(m, []quantity{counter, counter, countdown, rest})
	}
	number := field(holds, pick(m, []int16{0, 0, 1, 2}), decimal+m.IntN(len(encodings)-decimal))
	replaced := pick(m, []int{number.encoding().width, number.encoding().width, 1, 2})
	return t.replace(at, min(len(t), at+replaced), text{number})
}

// withLengths turns numbers in the prefix into fields, where they seem to give the length of something that
// holds the repeats. A decoder would refuse the input if those lengths did not grow with it.
func (m *mutator) withLengths(parts [5]text) [5]text {
	const header = 16 // a length may count what stands before it
	t := parts[prefix]
	after, tail := pattern{parts: parts}.size(1)-t.size(), parts[suffix].size()
	for end := len(t); end > 0; end-- {
		encoding, width, value := numberBefore(t, end)
		left := after + parts[prefix][end:].size()
		odds := 2 // against a number that fits by chance
		if width == 1 && value != left {
			odds = 8
		} else if width == 4 {
			odds = 1
		}
		if value == 0 || value < left-tail || value > left+header || !m.oneIn(odds) {
			continue
		}
		length := text{field(rest, int16(value-left), encoding)}
		if encoding == varint && m.oneIn(2) { // the long form of ASN.1
			length = text{0x82, field(rest, int16(value-left), be16)}
		}
		t = t.replace(end-width, end, length)
		end -= width - 1
	}
	parts[prefix] = t
	return parts
}

// numberBefore reads the widest small number that ends at t[end], and returns an encoding that can take its place.
func numberBefore(t text, end int) (encoding, width, value int) {
	at := func(back int) int {
		if back > end {
			return math.MaxUint16
		}
		return int(min(t[end-back], math.MaxUint16))
	}
	const high = 16 // the upper byte of a small number is under this
	switch {
	case at(4) == 0 && at(3) == 0 && at(2) < high && at(1) > 0:
		return be32, 4, at(2)<<8 + at(1)
	case at(1) == 0 && at(2) == 0 && at(3) < high && at(4) > 0:
		return le32, 4, at(3)<<8 + at(4)
	case at(2) < high && at(1) >= at(2) && at(1) > 0:
		return be16, 2, at(2)<<8 + at(1)
	case at(1) < high && at(2) > at(1):
		return le16, 2, at(1)<<8 + at(2)
	}
	for scale := 1; width < 4 && '0' <= at(width+1) && at(width+1) <= '9'; scale *= 10 {
		width++
		value += scale * (at(width) - '0')
	}
	if width > 0 {
		return decimal, width, value
	}
	return varint, 1, at(1)
}

func replaceAll(t text, old symbol, with text) (replaced text) {
	for _, s := range t {
		if s == old {
			replaced = append(replaced, with...)
		} else {
			replaced = append(replaced, s)
		}
	}
	return replaced
}
