package program

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Reading says what a program does about its input.
type Reading struct {
	Ignores bool   // it does the same with the input and without
	File    string // if so, a file whose contents do matter to it, if one was found
}

// Probe finds out whether the program takes the input that it is given, which must
// be small enough for a pipe, and if not, whether it reads some file instead.
func (p *Program) Probe(ctx context.Context, input []byte) (Reading, error) {
	run, err := p.compare(ctx, input)
	if err != nil || run.tookStdin || run.with.Ending != run.without.Ending {
		return Reading{}, err
	}
	if !alike(run.with, run.without) {
		// Either the output is random, or the program needs a real file: the one of UseFile, or one to map.
		again, err := p.Run(ctx, input)
		return Reading{Ignores: !p.folders.hasFile() && !alike(run.with, again)}, err
	}
	for _, name := range p.likelyFiles(run.with.Stderr) {
		withFile := *p
		if withFile.UseFile(name) != nil {
			continue
		}
		run, err := withFile.compare(ctx, input)
		withFile.folders.remove()
		if err != nil || !alike(run.with, run.without) {
			return Reading{Ignores: true, File: filepath.ToSlash(name)}, err
		}
	}
	return Reading{Ignores: true}, nil
}

// A comparison is a usual run, and one without the file of UseFile.
type comparison struct {
	with, without Run
	tookStdin     bool
}

func alike(a, b Run) bool {
	return a.Ending == b.Ending && bytes.Equal(a.Stdout, b.Stdout) && bytes.Equal(a.Stderr, b.Stderr)
}

// compare makes both runs in one folder, since its name may be in their messages.
func (p *Program) compare(ctx context.Context, input []byte) (c comparison, err error) {
	c.with, err = p.Run(ctx, input)
	if err != nil {
		return c, err
	}
	dir, release, err := p.folders.take(input)
	if err != nil {
		return c, err
	}
	defer release()
	p.folders.withhold(dir)

	// What is read from a pipe is gone from it, even if it is opened anew as /dev/stdin.
	stdin, feed, err := os.Pipe()
	if err != nil {
		return c, err
	}
	defer func() { _ = stdin.Close() }() // it is only read
	_, _ = feed.Write(input)             // a failure shows below, as input that was taken
	_ = feed.Close()
	c.without, err = p.capture(ctx, dir, stdin)
	left, _ := io.ReadAll(stdin)
	c.tookStdin = len(left) < len(input)
	return c, err
}

// likelyFiles lists the files that the program may read, the likeliest first: those
// that its message names, those that its command or text names, and those that lie in the folder.
func (p *Program) likelyFiles(stderr []byte) (names []string) {
	const most = 6
	fileName := regexp.MustCompile(`[\pL\pN_./\\:-]*(\.(txt|inp|in|dat)|dev/stdin)\b`)
	texts := [][]byte{stderr, []byte(strings.Join(p.command, " "))}
	for _, word := range p.command {
		text, _ := readSmallFile(word)
		texts = append(texts, text)
	}
	for _, text := range texts {
		for _, name := range fileName.FindAll(text, most) {
			names = append(names, string(name))
		}
	}
	inputs, _ := filepath.Glob("*input*.txt") // the patterns are well formed
	others, _ := filepath.Glob("*.txt")
	here, _ := os.Getwd()
	if p.folders != nil {
		here = p.folders.original
	}
	var local []string
	for _, name := range slices.Concat(names, []string{"input.txt"}, inputs, others) {
		relative, err := filepath.Rel(here, name)
		if err == nil {
			name = relative
		}
		name = filepath.Clean(name)
		if filepath.IsLocal(name) && !slices.Contains(local, name) {
			local = append(local, name)
		}
	}
	return local[:min(len(local), most)]
}

// TimePatiently runs the program with a longer limit, and returns how long it took or was given.
func (p *Program) TimePatiently(ctx context.Context, input []byte) (took time.Duration, ended bool, err error) {
	patient := *p
	patient.limit = max(3*p.limit, 2*time.Second)
	run, err := patient.Run(ctx, input)
	return min(run.Wall, patient.limit), run.Ending != TimedOut, err
}
