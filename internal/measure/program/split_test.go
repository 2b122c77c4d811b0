package program

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSplit(t *testing.T) {
	for _, test := range []struct {
		goos, command string
		want          []string
	}{
		{"linux", `./run.sh 'a b' "O'Neil" c\ d $HOME`, []string{"./run.sh", "a b", "O'Neil", "c d", "$HOME"}},
		{"windows", `C:\Users\O'Neil\a.exe it's`, []string{`C:\Users\O'Neil\a.exe`, "it's"}},
		{"windows", `py "C:\O'Neil's files\a.py" "D:\" ""`, []string{"py", `C:\O'Neil's files\a.py`, `D:\`, ""}},
		{"windows", "  ./run.bat\t/fast a/b ", []string{`.\run.bat`, "/fast", "a/b"}},
		{"windows", `\\server\share\a.exe --in="a b"`, []string{`\\server\share\a.exe`, "--in=a b"}},
		{"windows", " ", nil},
	} {
		got, err := Split(test.goos, test.command)
		require.NoError(t, err, test.command)
		assert.Equal(t, test.want, got)
	}
	for _, goos := range []string{"linux", "windows"} {
		_, err := Split(goos, `"open`)
		assert.ErrorContains(t, err, "double", goos)
	}
}
