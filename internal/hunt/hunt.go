// Package hunt holds what the two searches for extreme cases have in common: the goals' names, the
// boards that they mutate, the cases that they start from, and the file in which they keep a record.
//
// Package exact searches for the goals whose score is a count. Package timed searches for
// the goals whose score is an engine's time.
package hunt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/ui"
	"github.com/boardbench/boardbench/internal/ui/progress"
)

// The largest cases that a search takes on. It holds some hundreds at a time.
const (
	MaxSize   = 256
	MaxPieces = 4096
	MaxMoves  = 1_000_000
	MaxBatch  = 4096
)

// A Request names a goal and the dimensions of the cases. A dimension that is 0 is left to the judge's limits.
type Request struct {
	Goal         string // such as "longest" or "ends-at=1000"
	Size, Pieces int
	Turns        int64 // the turn limit of work, slowest and gap; the ceiling of longest and period
	Moves        int
}

// A goalForm is how a goal is written: as its name alone, or as name=value if it has an example of a value.
type goalForm struct{ name, example string }

// StackGoal checks a request in a stacking game, and returns the name and the value of its goal.
func (r Request) StackGoal(g *game.Stack) (name, value string, err error) {
	if r.Moves != 0 {
		return "", "", fmt.Errorf("%s has no --moves; it has --size, --pieces and --turns", g.Name)
	}
	return r.splitGoal(g.Name, []goalForm{
		{"ends-at", "1000"}, {"longest", ""}, {"period", ""}, {"work", "carried"},
		{"slowest", "auto"}, {"gap", "auto,queue"},
	})
}

// KingGoal checks a request in the king game, and returns the name and the value of its goal.
func (r Request) KingGoal(g *game.King) (name, value string, err error) {
	if r.Size != 0 || r.Pieces != 0 || r.Turns != 0 {
		return "", "", fmt.Errorf("%s has no --size, --pieces or --turns; it has --moves", g.Name)
	}
	return r.splitGoal(g.Name, []goalForm{{"work", "pushes"}, {"slowest", "auto"}, {"gap", "auto,grid"}})
}

func (r Request) splitGoal(gameName string, forms []goalForm) (name, value string, err error) {
	name, value, hasValue := strings.Cut(r.Goal, "=")
	var names []string
	for _, form := range forms {
		names = append(names, form.name)
		switch {
		case form.name != name:
		case form.example == "" && hasValue:
			return "", "", fmt.Errorf("the goal %s takes no value, found %q", name, r.Goal)
		case form.example != "" && value == "":
			return "", "", fmt.Errorf("the goal %s needs a value, as in %[1]s=%s", name, form.example)
		default:
			return name, value, nil
		}
	}
	return "", "", ui.UnknownName(gameName+" goal", name, names)
}

// IsTimed reports whether the goal is one for package timed. Any other is for package exact.
func (r Request) IsTimed() bool {
	name, _, _ := strings.Cut(r.Goal, "=")
	return name == "slowest" || name == "gap"
}

// Dimensions are those of the cases of a search.
type Dimensions[C any] interface {
	// Fits returns nil if the search can go on from a case, or else the reason why not.
	Fits(*C) error
	// Fit gives a case that fits the very dimensions of the search.
	Fit(*C)
}

// Options describe one hunt. docs/hunt.md describes the flags of the same names.
type Options struct {
	Request
	Seed  uint64
	Evals int64         // if positive, the most evaluations to make
	Time  time.Duration // if positive, the longest to search, and to read and score From
	From  []string
	Out   string

	Output   io.Writer // gets the best case
	Progress io.Writer
	Warnf    func(format string, args ...any) // gets the score, and every note
}

// A Finding is the error of a hunt that worked: it missed its goal, or it broke an engine.
type Finding string

func (f Finding) Error() string { return string(f) }

// ErrUnfit says that a case has no score, as a game that never ends has no length.
var ErrUnfit = errors.New("the case has no score for this goal")

// A Session is one hunt's files and its line of progress.
type Session[C, R any] struct {
	Options
	Game    *game.Game[C, R]
	Earlier []EarlierFile[C]
	Started time.Time // from which Time counts
	Bar     *progress.Bar

	record *recordFile[C] // nil if the result is not to be saved
	shown  int64          // the steps that the bar has been given
}

// An EarlierFile is a file of --from. Its cases fit the search.
type EarlierFile[C any] struct {
	Path  string
	Cases []C
}

// Start reads the files of a hunt. The caller must Stop the session's Bar, unless there is an error.
func Start[C, R any](ctx context.Context, g *game.Game[C, R], o Options, d Dimensions[C]) (*Session[C, R], error) {
	s := &Session[C, R]{Options: o, Game: g, Started: time.Now()}
	s.Bar = progress.Start(o.Progress, "searching", max(o.Evals, o.Time.Milliseconds()))
	if err := s.readEarlier(ctx, d); err != nil {
		s.Bar.Stop()
		return nil, err
	}
	if o.Out != "" {
		s.record = &recordFile[C]{path: o.Out, game: g.Name, goal: o.Goal, syntax: g.Syntax}
		// The user should hear at once, and not after an hour's search, that the result will not be kept.
		if reason, stays := errors.AsType[NotBeaten](s.record.check(ctx)); stays {
			s.Notef("%s %s", s.Out, reason)
			s.record = nil
		}
	}
	return s, nil
}

func (s *Session[C, R]) readEarlier(ctx context.Context, d Dimensions[C]) error {
	for _, path := range s.From {
		cases, err := s.Game.Read(ctx, path, func(warning string) { s.Notef("%s", warning) })
		if err != nil {
			return err
		}
		for i := range cases {
			// Fit may enlarge a board, so it is left to the cases that there is time for.
			if err := d.Fits(&cases[i]); err != nil {
				return fmt.Errorf("%s: case %d: %w", path, i+1, err)
			}
		}
		s.Earlier = append(s.Earlier, EarlierFile[C]{path, cases})
	}
	return nil
}

// Notef writes a note, clear of the line of progress.
func (s *Session[C, R]) Notef(format string, args ...any) {
	s.Bar.Aside(func() { s.Warnf(format, args...) })
}

// NoteUnscored says so if there was no time to score all the cases of --from.
func (s *Session[C, R]) NoteUnscored(scored, all int) {
	if scored < all {
		s.Notef("there was time for only %d of the %d cases of --from", scored, all)
	}
}

// NothingFound returns the Finding of a search in which no case had a score.
func (s *Session[C, R]) NothingFound(evals int64) error {
	return Finding(fmt.Sprintf("no case for the goal %s in %d evaluations", s.Goal, evals))
}

// ShowProgress moves the bar on, by time or by evaluations.
func (s *Session[C, R]) ShowProgress(evals int64) {
	done := evals
	if s.Time > 0 {
		done = time.Since(s.Started).Milliseconds()
	}
	s.Bar.Add(done - s.shown)
	s.shown = done
}

// Text returns one case, or one batch, as a hunt prints it.
func (s *Session[C, R]) Text(cases ...C) (text []byte) {
	if len(cases) != 1 {
		text = []byte(batchMark)
	}
	return s.AppendCases(text, cases)
}

// AppendCases appends the text of each case.
func (s *Session[C, R]) AppendCases(text []byte, cases []C) []byte {
	for i := range cases {
		text = s.Game.AppendCase(&cases[i], text)
	}
	return text
}

// A Challenge returns nil if the hunt's best beats the cases that the file of --out holds, or else a NotBeaten.
type Challenge[C any] func(ctx context.Context, held []C) error

// SaveMeanwhile saves the best text so far. If the file stays as it is, Save will say why.
func (s *Session[C, R]) SaveMeanwhile(ctx context.Context, text []byte, beats Challenge[C]) error {
	if s.record == nil {
		return nil
	}
	err := s.record.replace(ctx, text, beats)
	_, stays := errors.AsType[NotBeaten](err)
	if stays || ctx.Err() != nil {
		return nil
	}
	return err
}

// Save saves the result, or notes why not. It goes on for a moment after an interrupt.
func (s *Session[C, R]) Save(interrupt context.Context, text []byte, beats Challenge[C]) error {
	if s.record == nil {
		return nil
	}
	ctx, cancel := Outlasting(interrupt)
	defer cancel()
	err := s.record.replace(ctx, text, beats)
	if err != nil && ctx.Err() != nil {
		err = LeftAlone("there was no time to compare its case")
	}
	if reason, stays := errors.AsType[NotBeaten](err); stays {
		s.Notef("%s %s", s.Out, reason)
		return nil
	}
	return err
}

// Outlasting returns a context for one of the two last steps, confirming and saving. It is
// done a moment after ctx is, which lets a short step finish and keeps both within a second.
func Outlasting(ctx context.Context) (context.Context, func()) {
	const moment = 300 * time.Millisecond
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(moment, cancel) })
	return longer, func() { stop(); cancel() }
}
