package printable

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestName(t *testing.T) {
	assert.Equal(t, `a\nb\tc\x1b[2J\u009b\u202e`, Name("a\nb\tc\x1b[2J\u009b\u202e"))
	assert.Equal(t, "C:\\예제 \xbf\xb9.in", Name("C:\\예제 \xbf\xb9.in"))
}

func TestMessageKeepsOnlyItsOwnLines(t *testing.T) {
	message := "cannot read a\nb\nc/\x07:\r\n\tno such file"
	escaped := Message(Mentions(message, []string{"a\nb", "a\nb\nc"}))
	assert.Equal(t, `cannot read a\nb\nc/\a:`+"\n\tno such file", escaped)
}
