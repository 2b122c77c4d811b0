package compare

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/program"
	"github.com/boardbench/boardbench/internal/ui"
)

// A Program is an outside solution.
type Program struct {
	Name    string
	Command []string
	Many    bool // it reads any number of cases in one run
}

// ParsePrograms reads the values of --with and --many. A command is split as a
// shell would split it, but nothing is expanded.
func ParsePrograms(with, many []string) (programs []Program, err error) {
	var names []string
	for _, text := range with {
		name, command, _ := strings.Cut(text, "=")
		words, err := program.Split(runtime.GOOS, command)
		switch {
		case err != nil:
			return nil, fmt.Errorf("--with %q: %w", text, err)
		case name == "" || len(words) == 0:
			return nil, fmt.Errorf(`expected --with NAME=COMMAND, as in "py=python3 solution.py", found %q`, text)
		case slices.Contains(names, name):
			return nil, fmt.Errorf("--with gives two programs the name %q", name)
		}
		if _, err := program.New(words, 0); err != nil {
			return nil, fmt.Errorf("--with %q: %w", name, err)
		}
		names = append(names, name)
		label := strings.ToValidUTF8(name, "\uFFFD")
		programs = append(programs, Program{Name: label, Command: words, Many: slices.Contains(many, name)})
	}
	for _, name := range many {
		if len(names) == 0 {
			return nil, errors.New("--many names a program of --with, and there is none")
		} else if !slices.Contains(names, name) {
			return nil, ui.UnknownName("--with program", name, names)
		}
	}
	return programs, nil
}
