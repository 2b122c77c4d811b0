package main

import (
	"context"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const plantedFolder = "./scripts/slowest/testdata/planted/"

func (c *checker) checkPlanted(ctx context.Context) error {
	for _, engine := range []struct{ game, name string }{
		{"king", "opening"}, {"king", "tour"}, {"king", "straggler"}, {"newgame", "sorted"}, {"newgame2", "triples"},
	} {
		if c.only.MatchString("planted/" + engine.name) {
			if err := c.drive(ctx, engine.game, engine.name); err != nil {
				return err
			}
		}
	}
	return nil
}

// drive tries a short hunt first, and a long one only if that misses. Each must end within a minute, builds included.
func (c *checker) drive(ctx context.Context, game, engine string) error {
	const factor, short, long = 10, 10 * time.Second, 40 * time.Second
	for _, length := range []time.Duration{short, long} {
		started := time.Now()
		_, notes, err := c.boardbench(ctx, "hunt", game, "--goal", "slowest="+engine,
			"--package", plantedFolder+engine, "--time", length.String(), "--seed", strconv.Itoa(*seed))
		if err != nil {
			return err
		}
		took := time.Since(started).Round(time.Second)
		score, _ := numberIn(notes, scorePattern) // it stands beside the interval
		low, err := numberIn(notes, lowEndPattern)
		if err != nil {
			return err
		}
		named := plantedLines(notes)
		holds := low >= factor && len(named) > 0 && took <= time.Minute
		if holds || length == long {
			c.report(holds, "planted/"+engine, "%.1f times (at least %.1f) in %s; planted lines named: %s",
				score, low, took, strings.Join(named, " "))
			break
		}
	}
	return nil
}

// plantedLines returns those places in the notes whose line, as read from its file, is marked.
func plantedLines(notes string) (places []string) {
	for _, found := range regexp.MustCompile(`(?m)^ +(\S*?(\w+\.go)):(\d+):`).FindAllStringSubmatch(notes, -1) {
		text, _ := os.ReadFile(found[1]) // a wrong path names no line
		lines := strings.Split(string(text), "\n")
		line, _ := strconv.Atoi(found[3])
		if 1 <= line && line <= len(lines) && strings.HasSuffix(lines[line-1], "// planted") {
			places = append(places, found[2]+":"+found[3])
		}
	}
	return places
}
