package program

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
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

func cannotStart(name string, err error) error {
	execErr, ok := errors.AsType[*exec.Error](err)
	if ok {
		err = execErr.Err
	}
	pathErr, ok := errors.AsType[*fs.PathError](err)
	if ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot start %q: %w%s", name, err, advice(name, err))
}

// advice returns the likely cure for a command that does not start, or nothing.
func advice(name string, err error) string {
	info, statErr := os.Stat(name)
	switch {
	case statErr != nil && strings.Contains(name, " "):
		return " (there is no shell: give the program and each argument as separate words)"
	case statErr != nil || info.IsDir():
		return ""
	}
	switch strings.ToLower(filepath.Ext(name)) {
	case ".py", ".js", ".rb", ".java", ".sh":
		return " (name its interpreter first, as in: -- python3 solution.py)"
	case ".c", ".cc", ".cpp", ".go", ".rs", ".kt":
		return " (compile it, and name the program that comes of it)"
	}
	switch {
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, exec.ErrDot):
		return " (write ./ before a program in this folder)"
	case errors.Is(err, fs.ErrNotExist):
		return " (the interpreter that its first line names is missing)"
	}
	return ""
}
