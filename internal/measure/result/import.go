package result

// This file makes a result folder of the output of "go test -bench". Such a folder has no run.json:
// its bench.txt holds the outputs, and every reading works the run out from them again.

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/boardbench/boardbench/internal/ui"
)

// MaxImport is the most bytes that Import reads of one file. 1,000 benchmarks run 20 times print about 2 MB.
const MaxImport = 32 << 20

// Two kinds of line in bench.txt are Import's own. To benchstat they are configuration.
const (
	ignoreMark = "boardbench-ignore: " // the first line, if keys are ignored
	fileMark   = "boardbench-file: "   // starts each file, if there are several, and gives its label
)

// Import makes a result folder, as Create does, from files with the output of "go test -bench". It takes
// them as benchstat does: PATH, LABEL=PATH, or "-" for stdin. Results that differ only in
// the ignored keys, such as "cpu", are compared all the same.
func Import(arguments []string, stdin io.Reader, dir string, ignored ...string) (string, error) {
	var all []byte
	if len(ignored) > 0 {
		all = append(all, ignoreMark+ui.Printable(strings.Join(ignored, ","))+"\n"...)
	}
	var labels []string
	for i, argument := range arguments {
		label, path := splitLabel(argument)
		text, err := readOutput(path, stdin)
		if err != nil {
			return "", err
		}
		if slices.Contains(labels, label) {
			label = fmt.Sprintf("%s#%d", label, i+1)
		}
		labels = append(labels, label)
		if len(arguments) > 1 {
			all = append(all, fileMark+label+"\n"...)
		}
		all = append(all, text...)
	}
	folder, err := Create(dir)
	if err != nil {
		return "", err
	}
	err = folder.Append(all)
	return folder.Dir, errors.Join(err, folder.Close(err == nil))
}

// splitLabel takes an argument whole if a file has that name.
func splitLabel(argument string) (label, path string) {
	label, path, isLabelled := strings.Cut(argument, "=")
	_, err := os.Stat(argument)
	if !isLabelled || err == nil || label == "" {
		label, path = argument, argument
	}
	return ui.Printable(label), path
}

// readOutput returns a file in the Go benchmark format. It fails if the file holds no result and no failure.
func readOutput(path string, stdin io.Reader) (string, error) {
	var data []byte
	var err error
	if path == "-" {
		data, err = readAtMost(stdin, "the standard input", MaxImport)
	} else {
		data, err = readFile(path, MaxImport)
	}
	if err == nil { // PowerShell redirects output as UTF-16
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return "", fmt.Errorf("cannot read the results: %w", err)
	}
	text := unwrap(string(data))
	o, err := parseOutput(path, text)
	if err != nil {
		return "", err
	}
	return text, o.checkResults(text)
}

// checkResults returns an error, with the likeliest cause, if the output's text gave no result and no failure.
func (o *output) checkResults(text string) error {
	if len(o.results)+len(o.failures) > 0 {
		return nil
	}
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	cause := fmt.Sprintf("it begins with %.60q", first)
	switch {
	case first == "":
		cause = "it is empty"
	case strings.Contains(text, "\x00"):
		cause = "it is compressed, binary, or UTF-16 without a byte order mark"
	case len(o.warnings) > 0:
		cause = strings.Join(o.warnings, "\n  ")
	case strings.Contains(text, "sec/op") || strings.Contains(text, "time/op"):
		cause = "it looks like a table of benchstat's; give the files that benchstat read"
	case strings.Contains("\n"+text, "\nok ") || strings.Contains("\n"+text, "\nPASS"):
		cause = "go test ran no benchmark; does -bench match any?"
	}
	return fmt.Errorf("%s has no result such as %q: expected the output of go test -bench\n  %s",
		o.label, "BenchmarkName 1000 123 ns/op", cause)
}
