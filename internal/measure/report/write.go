package report

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"html/template"
	"path/filepath"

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

// Read analyses the run in a result folder, with its profiles.
func Read(dir string, describe result.Describer) (*Report, error) {
	run, err := result.Read(dir, describe)
	if err != nil {
		return nil, err
	}
	r := New(run)
	r.readProfiles(dir)
	return r, nil
}

// Write saves the reports in dir. The page that links to the others comes last.
func (r *Report) Write(ctx context.Context, dir string) error {
	html, err := r.html()
	if err != nil {
		return err
	}
	if err := r.writeProfilePages(ctx, dir); err != nil {
		return err
	}
	if err := result.WriteJSON(filepath.Join(dir, result.SummaryFile), r.Summary()); err != nil {
		return err
	}
	if err := fileutil.Write(filepath.Join(dir, MarkdownFile), []byte(r.markdown())); err != nil {
		return err
	}
	return fileutil.Write(filepath.Join(dir, PageFile), html)
}

func (r *Report) html() ([]byte, error) {
	functions := template.FuncMap{"number": Number, "duration": duration, "plural": plural, "flame": flameChart}
	t := template.Must(template.New("report.html").Funcs(functions).ParseFS(page, "page/*"))
	var html bytes.Buffer
	if err := t.Execute(&html, r); err != nil {
		return nil, fmt.Errorf("cannot draw %s: %w", PageFile, err)
	}
	return html.Bytes(), nil
}
