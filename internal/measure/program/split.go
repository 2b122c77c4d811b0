package program

import (
	"errors"
	"strings"

	"github.com/kballard/go-shellquote"
)

// Split cuts a command into words as the shell of the system goos would, but
// expands nothing. On Windows only double quotes group words: apostrophes and
// backslashes are parts of paths there.
func Split(goos, command string) (words []string, _ error) {
	if goos != "windows" {
		return shellquote.Split(command)
	}
	if strings.Count(command, `"`)%2 != 0 {
		return nil, errors.New("a double quote is not closed")
	}
	var word []byte
	quoted, inWord := false, false
	for _, b := range []byte(command + " ") {
		switch {
		case b == '"':
			quoted, inWord = !quoted, true
		case quoted || b != ' ' && b != '\t':
			word, inWord = append(word, b), true
		case inWord:
			words, word, inWord = append(words, string(word)), nil, false
		}
	}
	if len(words) > 0 {
		words[0] = nativeName(goos, words[0])
	}
	return words, nil
}

// nativeName spells a program's path for the system goos. Windows hands a batch
// file to the command prompt, which takes the slash of ./run.bat for a switch.
func nativeName(goos, name string) string {
	if goos == "windows" {
		return strings.ReplaceAll(name, "/", `\`)
	}
	return name
}
