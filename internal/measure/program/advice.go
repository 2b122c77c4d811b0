package program

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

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
