package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/scripts/internal/script"
)

// A block is instructions that run one after another.
type block struct{ instructions []string }

// A trace is the blocks that an engine ran, in order.
type trace []*block

// record runs the player under qemu, whose log of up to a gigabyte goes beside it.
func record(ctx context.Context, player string, arguments ...string) (trace, error) {
	path := player + ".log"
	flags := []string{"-E", "GOGC=off,GODEBUG=asyncpreemptoff=1", "-d", "in_asm,exec,nochain", "-D", path, player}
	if err := script.Run(ctx, nil, "qemu-aarch64-static", append(flags, arguments...)...); err != nil {
		return nil, err
	}
	log, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	t, err := readLog(log)
	return t, errors.Join(err, log.Close())
}

// readLog returns what one thread ran between two calls of main.mark. qemu logs a block's
// instructions before it first runs, and then a line each time:
//
//	IN: main.play
//	0x00082890:  17fff56c  b        #0x7fe40
//	Trace 0: 0x7f1464000100 [0000000001009331/0000000000082890/00000001/00000200] main.play
func readLog(log io.Reader) (t trace, err error) {
	blocks := map[string]*block{} // by address
	var listed *block
	var marks []string // the threads that made them
	lines := bufio.NewScanner(log)
	for lines.Scan() {
		head, rest, _ := strings.Cut(lines.Text(), ":")
		switch {
		case head == "IN":
			listed = new(block)
		case strings.HasPrefix(head, "0x"):
			if listed.instructions == nil {
				blocks[strings.TrimLeft(head, "0x")] = listed
			}
			listed.instructions = append(listed.instructions, straighten(strings.Fields(rest)[1:]))
		case strings.HasSuffix(rest, "] main.mark"):
			marks = append(marks, head)
		case len(marks) == 1 && head == marks[0]:
			t = append(t, blocks[strings.TrimLeft(strings.Split(rest, "/")[1], "0")])
		}
	}
	if len(marks) != 2 || len(blocks) == 0 {
		err = errors.New("expected qemu's log to hold instructions and two calls of main.mark")
	}
	return t, errors.Join(lines.Err(), err)
}

var takesAddress = regexp.MustCompile(`^(b|b\..*|[ct]bn?z|adrp?)$`)

// straighten makes an instruction fit for llvm-mca, which follows no jump and charges a call 100 cycles.
func straighten(words []string) string {
	switch words[0] {
	case "bl":
		words[0] = "b"
	case "blr":
		words[0] = "br"
	}
	if takesAddress.MatchString(words[0]) {
		words[len(words)-1] = "#0"
	}
	return strings.Join(words, " ") + "\n"
}

// llvm-mca is slow, so it sees only so many stretches of a long trace, evenly spaced.
const stretches, stretchLength = 61, 1500

var totalCycles = regexp.MustCompile(`Total Cycles: +(\d+)`)

// cycles estimates how long the trace takes.
func (t trace) cycles(ctx context.Context, processor string) (float64, error) {
	total := 0
	for _, b := range t {
		total += len(b.instructions)
	}
	var sample strings.Builder
	seen, sampled, spacing := 0, 0, max(stretchLength, total/stretches)
	for _, b := range t {
		for _, instruction := range b.instructions {
			if seen%spacing < stretchLength {
				sample.WriteString(instruction)
				sampled++
			}
			seen++
		}
	}
	mca := exec.CommandContext(ctx, "llvm-mca", "-mtriple=aarch64", "-mcpu="+processor, "-iterations=1",
		"-all-views=false", "-summary-view")
	mca.Stdin = strings.NewReader(sample.String())
	output, err := mca.CombinedOutput()
	found := totalCycles.FindSubmatch(output)
	// It skips an instruction that it cannot read, and still succeeds.
	if err != nil || found == nil || strings.Contains(string(output), "error:") {
		return 0, errors.Join(fmt.Errorf("llvm-mca failed: %.1000s", output), err)
	}
	cycles, err := strconv.ParseFloat(string(found[1]), 64)
	return cycles * float64(total) / float64(sampled), err
}
