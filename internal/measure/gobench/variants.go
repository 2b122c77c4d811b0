package gobench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/program"
	"github.com/boardbench/boardbench/internal/measure/result"
)

// A Variant is one way to build and run the same code. The zero Variant is the usual way.
type Variant struct {
	Name     string
	Settings string   // as the user gave them
	Env      []string // for the go command and for the benchmarks
	Flags    []string // for the go command
}

// ParseVariants reads the values of --variant, each NAME=SETTINGS.
func ParseVariants(values []string) (variants []Variant, err error) {
	if len(values) == 1 {
		return nil, errors.New("--variant: give at least two; the first is the baseline, and NAME= changes nothing")
	}
	for _, value := range values {
		v, err := parseVariant(value)
		if err != nil {
			return nil, fmt.Errorf("--variant %s: %w", strconv.Quote(value), err)
		}
		if slices.ContainsFunc(variants, func(other Variant) bool { return other.Name == v.Name }) {
			return nil, fmt.Errorf("--variant: the name %s is given twice", v.Name)
		}
		variants = append(variants, v)
	}
	return variants, nil
}

func parseVariant(value string) (v Variant, err error) {
	var (
		variantName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.+-]*$`)
		assignment  = regexp.MustCompile(`^[A-Za-z_]\w*=`)
		goVariable  = regexp.MustCompile(`^C?GO[A-Z0-9_]+$`)
		// The runtime ignores a value that it cannot read, which would make two variants the same without a word.
		runtimeValues = map[string]*regexp.Regexp{
			"GOGC":       regexp.MustCompile(`^(off|-?\d+)?$`),
			"GOMAXPROCS": regexp.MustCompile(`^([1-9]\d*)?$`),
		}
	)
	v.Name, v.Settings, _ = strings.Cut(value, "=")
	lacksName := goVariable.MatchString(v.Name) && v.Settings != "" && !strings.Contains(v.Settings, "=")
	if lacksName || !variantName.MatchString(v.Name) {
		return v, errors.New("expected a name of letters and digits first, as in lazy=GOGC=400")
	}
	words, err := program.Split(runtime.GOOS, v.Settings)
	if err != nil {
		return v, err
	}
	for _, word := range words {
		name, setting, _ := strings.Cut(word, "=")
		switch {
		case runtimeValues[name] != nil && !runtimeValues[name].MatchString(setting):
			return v, fmt.Errorf("%q is no value of %s; blanks separate settings", setting, name)
		case assignment.MatchString(word):
			v.Env = append(v.Env, word)
		case (name == "-pgo" || name == "--pgo") && setting != "off" && setting != "auto":
			// The go command runs in each package's folder, and the user names the file from this one.
			file, _ := filepath.Abs(setting)
			if info, err := os.Stat(file); err != nil || info.IsDir() {
				return v, fmt.Errorf("expected -pgo=FILE, and there is no file %q", setting)
			}
			v.Flags = append(v.Flags, "-pgo="+file)
		case strings.HasPrefix(word, "-"):
			v.Flags = append(v.Flags, word)
		default:
			return v, fmt.Errorf("expected settings like NAME=VALUE or -flag=VALUE, found %q", word)
		}
	}
	return v, nil
}

// buildEnv leaves out what only the runtime reads, since it would govern the compiler's own runtime.
func (v Variant) buildEnv() []string {
	return slices.DeleteFunc(slices.Clone(v.Env), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(builds.RuntimeSettings, name)
	})
}

// measureVariants compares each benchmark of the working tree with itself under other settings.
func (s *session) measureVariants(ctx context.Context) error {
	all := newTable()
	for _, v := range s.options.Variants {
		found, err := s.discoverHere(ctx, v)
		if err != nil {
			return fmt.Errorf("variant %s: %w", v.Name, err)
		}
		for _, b := range found {
			all.enter(b.Name, result.Series{Label: v.Name, Idea: v.Settings}, b)
		}
	}
	for _, t := range all.trials {
		for _, v := range s.options.Variants {
			markMissing(t, v.Name)
		}
	}
	return s.Measure(ctx, all.trials)
}
