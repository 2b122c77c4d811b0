package replay

import (
	"bytes"
	"context"
	_ "embed" // for the page's parts
	"fmt"
	"html/template"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/judge/faults"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

// The most that a page holds. Beyond them it cannot be read, or is slow to open.
const (
	maxPageSize    = 32
	maxPagePieces  = 200
	maxPageMoves   = 200_000
	maxPageChanges = 1_000_000 // of a piece's place or direction
)

// PageOptions say what a replay page shows.
type PageOptions struct {
	Title    string
	Input    string          // the case as text
	Turn     int64           // the turn at which to open, or 0 for the most telling move
	Mistakes []*faults.Fault // show the game with these beside the right one

	// These are set if a program was run on the case.
	Expected string
	Printed  string // what came, in a few words
	Output   string // and in full
	Hints    []string
}

// A recording is what the page's script plays back.
type recording struct {
	Tracks    []*track `json:"tracks"` // the right game, and the mistaken one if any
	Sentences []string `json:"sentences"`
	Parting   int      `json:"parting"` // the first frame in which the tracks differ, or -1
	Open      int      `json:"open"`

	indexes map[string]int // of the sentences
}

type track struct {
	board
	Colours string  `json:"colours"`
	Frames  []frame `json:"frames"` // the first is the start
	Answer  string  `json:"answer"`
	Stopped bool    `json:"stopped"`
}

// A frame is one move. Its names are short because there are many.
type frame struct {
	Turn    int64    `json:"t"`
	Mover   int      `json:"m"`
	What    int      `json:"w"` // indexes of sentences
	Rule    int      `json:"r"`
	Changes [][5]int `json:"c,omitempty"` // piece, row, column, direction, level
	Walls   []point  `json:"x,omitempty"`
}

// SavePage writes the page of c, a case of the file at source ("-" for none), to path.
func (g Game[C]) SavePage(ctx context.Context, c *C, options PageOptions, source, path string) error {
	if source != "-" {
		options.Title += ": " + filepath.Base(source)
		input, _ := os.Stat(source) // a file that is missing is the same as no other
		output, _ := os.Stat(path)
		if os.SameFile(input, output) {
			return fmt.Errorf("--html would overwrite the case file %s", source)
		}
	}
	page, err := g.Page(ctx, c, options)
	if err != nil {
		return err
	}
	return fileutil.Write(path, page)
}

// Page returns a web page, complete in itself, that plays the valid case c.
func (g Game[C]) Page(ctx context.Context, c *C, options PageOptions) ([]byte, error) {
	r := &recording{Parting: -1, indexes: map[string]int{}}
	if err := r.record(ctx, g.start(c, nil)); err != nil {
		return nil, err
	}
	if len(options.Mistakes) > 0 {
		if err := r.record(ctx, g.start(c, options.Mistakes)); err != nil {
			return nil, err
		}
		r.Parting = parting(r.Tracks[0], r.Tracks[1])
		r.Open = max(r.Parting, 0)
	}
	if options.Turn != 0 {
		frames := r.Tracks[0].Frames
		r.Open = slices.IndexFunc(frames, func(f frame) bool { return f.Turn == options.Turn })
		if r.Open < 0 {
			return nil, noSuchTurn(r.Tracks[0].board, options.Turn, frames[len(frames)-1].Turn)
		}
	}

	layout, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = layout.Execute(&page, struct {
		PageOptions
		Mistake   string
		Recording *recording
		Style     template.CSS
		Script    template.JS
	}{options, faults.Describe(options.Mistakes), r, template.CSS(pageStyle), template.JS(pageScript)})
	return page.Bytes(), err
}

func (r *recording) record(ctx context.Context, p player) error {
	t := &track{board: p.board()}
	if t.Size > maxPageSize || len(t.Pieces) > maxPagePieces {
		return fmt.Errorf("a %dx%[1]d board with %d pieces is too large to draw: "+
			"a page holds at most %dx%[3]d and %d pieces; replay it as text",
			t.Size, len(t.Pieces), maxPageSize, maxPagePieces)
	}
	for _, colour := range t.Cells {
		t.Colours += strconv.Itoa(int(colour))
	}

	var before []spot
	changes := 0
	for e := (explanation{mover: -1, what: "The pieces stand where the input puts them."}); ; e = p.explain() {
		f := frame{Turn: p.turn(), Mover: e.mover, What: r.index(e.what), Rule: r.index(e.rule), Walls: e.walls}
		now := p.position()
		for i, s := range now {
			if before == nil || before[i] != s {
				f.Changes = append(f.Changes, [5]int{i, s.at[0], s.at[1], s.facing, s.level})
			}
		}
		t.Frames, before, changes = append(t.Frames, f), now, changes+len(f.Changes)
		if len(t.Frames) > maxPageMoves+1 || changes > maxPageChanges {
			return fmt.Errorf("the game is too long to draw: a page is full at %s %d; "+
				"replay it as text, where --turn picks one %[1]s", t.Unit, f.Turn)
		}
		if !p.next() {
			break
		}
	}
	t.Answer, t.Stopped = p.answer(), p.stopped()
	r.Tracks = append(r.Tracks, t)
	return ctx.Err()
}

func (r *recording) index(sentence string) int {
	i, known := r.indexes[sentence]
	if !known {
		i = len(r.Sentences)
		r.indexes[sentence], r.Sentences = i, append(r.Sentences, sentence)
	}
	return i
}

// parting returns the first frame in which two tracks differ, or -1.
func parting(right, wrong *track) int {
	shared := min(len(right.Frames), len(wrong.Frames))
	for i := range shared {
		if !slices.Equal(right.Frames[i].Changes, wrong.Frames[i].Changes) {
			return i
		}
	}
	shorter := right
	if len(wrong.Frames) == shared {
		shorter = wrong
	}
	switch {
	case len(right.Frames) != len(wrong.Frames) && !shorter.Stopped:
		return shared // one has run out of turns, and the other makes this move
	case len(right.Frames) != len(wrong.Frames) || right.Answer != wrong.Answer:
		return shared - 1
	}
	return -1
}
