package report

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"html/template"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/measure/result"
)

// The reports in a result folder, beside result.SummaryFile.
const (
	PageFile     = "report.html"
	MarkdownFile = "report.md"
)

//go:embed page
var page embed.FS

// Write saves the reports in dir, without the folders of this machine. The page that links to the others comes last.
func (r *Report) Write(ctx context.Context, dir string) error {
	html, err := r.html()
	if err != nil {
		return err
	}
	summary, err := json.MarshalIndent(r.Summary(), "", " ")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", result.SummaryFile, err)
	}
	if err := r.writeProfilePages(ctx, dir); err != nil {
		return err
	}
	summary = r.private.Hide(append(summary, '\n'))
	if err := fileutil.Write(filepath.Join(dir, result.SummaryFile), summary); err != nil {
		return err
	}
	if err := fileutil.Write(filepath.Join(dir, MarkdownFile), r.private.hideInMarkdown(r.markdown())); err != nil {
		return err
	}
	return fileutil.Write(filepath.Join(dir, PageFile), r.private.Hide(html))
}

func (r *Report) html() ([]byte, error) {
	functions := template.FuncMap{"number": Number, "duration": duration, "plural": plural, "flame": flameChart}
	functions["lines"] = func(texts []string) []Line { return plainLines(texts...) }
	functions["parts"] = nameParts
	t := template.Must(template.New("report.html").Funcs(functions).ParseFS(page, "page/*"))
	var html bytes.Buffer
	if err := t.Execute(&html, r); err != nil {
		return nil, fmt.Errorf("cannot draw %s: %w", PageFile, err)
	}
	return html.Bytes(), nil
}

// nameParts splits a name where a line may break: after a slash, a dot or an underscore, and between
// the words of a name in camel case. A browser would otherwise break a long name in the middle of a word.
func nameParts(name string) (parts []string) {
	start, previous := 0, rune(0)
	for i, r := range name {
		if strings.ContainsRune("/._", previous) || unicode.IsLower(previous) && unicode.IsUpper(r) {
			parts = append(parts, name[start:i])
			start = i
		}
		previous = r
	}
	return append(parts, name[start:])
}

// GateSections lists what stands in the gate's way.
func (r *Report) GateSections() []Section { return r.Gate.sections() }

// IsOnlySections reports whether the sections are all that the page has to show, so that they start unfolded.
func (r *Report) IsOnlySections() bool { return len(r.contests()) == 0 && !r.OfChanges() }

// ID names the profile's place on the page.
func (f *Flame) ID() string { return fmt.Sprintf("p%08x", crc32.ChecksumIEEE([]byte(f.File))) }

// Profiles returns those that were recorded on the workload.
func (w *Workload) Profiles() []*Flame {
	return filter(w.report.group(w.Group).Flames, func(f *Flame) bool { return f.Workload == w.Name })
}
