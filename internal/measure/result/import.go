package result

import (
	"bytes"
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

// fileMark starts each imported file in bench.txt, if there are several. To
// benchstat it is a line of configuration, whose value is the file's label.
const fileMark = "boardbench-file: "

// Import makes a result folder, as Create does, from files in the Go benchmark
// format. It takes them as benchstat does: PATH, LABEL=PATH, or "-" for stdin.
func Import(arguments []string, stdin io.Reader, dir string) (string, error) {
	var all []byte
	var labels []string
	for i, argument := range arguments {
		label, path := splitLabel(argument)
		text, err := readResults(path, stdin)
		if err != nil {
			return "", fmt.Errorf("cannot read the results: %w", err)
		}
		if _, err := parseUnpaired(path, text, Undescribed); err != nil {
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

// readResults returns text that ends in a newline.
func readResults(path string, stdin io.Reader) (text []byte, err error) {
	if path == "-" {
		text, err = io.ReadAll(stdin)
	} else {
		text, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, err
	}
	// PowerShell redirects output as UTF-16.
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return append(bytes.TrimRight(text, "\n"), '\n'), err
}
