package program

import "slices"

// A capture keeps the first head bytes and the last tail bytes that are written to it.
type capture struct {
	head, tail int
	overflow   func() // if not nil, called when bytes are dropped

	kept    []byte
	dropped bool
}

func (c *capture) Write(data []byte) (int, error) {
	c.kept = append(c.kept, data...)
	if len(c.kept) > c.head+c.tail {
		c.kept, c.dropped = slices.Delete(c.kept, c.head, len(c.kept)-c.tail), true
		if c.overflow != nil {
			c.overflow()
		}
	}
	return len(data), nil
}

// ends returns what was kept, with a mark where bytes were dropped.
func (c *capture) ends() []byte {
	if !c.dropped {
		return c.kept
	}
	return slices.Concat(c.kept[:c.head], []byte("\n...\n"), c.kept[c.head:])
}
