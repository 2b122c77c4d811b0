package casefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/boardbench/boardbench/internal/ui"
)

// Open opens the file at path, or standard input for "-", and returns the name
// that messages give it. The caller closes it.
func Open(path string) (file io.ReadCloser, name string, err error) {
	if path == "-" {
		return keptOpen{os.Stdin}, "stdin", nil
	}
	name = ui.Printable(path)
	file, err = os.Open(path)
	if err != nil {
		return nil, "", fmt.Errorf("cannot read %s: %w", name, withoutPath(err))
	}
	return file, name, nil
}

// TotalSize returns the bytes in the files, or -1 if one is a pipe or a device. Its
// error is for a file that cannot be read, and lets a command refuse that before any work.
func TotalSize(paths []string) (int64, error) {
	var total int64
	isKnown := true
	for _, path := range paths {
		info, err := statReadable(path)
		if err != nil {
			return 0, fmt.Errorf("cannot read %s: %w", ui.Printable(path), withoutPath(err))
		}
		total, isKnown = total+info.Size(), isKnown && info.Mode().IsRegular()
	}
	if !isKnown {
		return -1, nil
	}
	return total, nil
}

func statReadable(path string) (fs.FileInfo, error) {
	if path == "-" {
		return os.Stdin.Stat()
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("is a directory")
	case !info.Mode().IsRegular():
		return info, nil // to open a named pipe and close it would end its writer
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return info, file.Close()
}

type keptOpen struct{ *os.File }

func (keptOpen) Close() error { return nil }

// withoutPath takes the cause out of an error of package os, for a message that names the file itself.
func withoutPath(err error) error { return cmp.Or(errors.Unwrap(err), err) }

// gatherTime bounds the wait for a block to fill, so that answers keep up with a slow writer.
const gatherTime = 20 * time.Millisecond

// A source turns a file into blocks of text in which ASCII is ASCII.
type source struct {
	raw     io.Reader
	started bool
	utf16   io.Reader // decodes raw, if it begins with a UTF-16 byte order mark
	err     error

	// After its first block, a regular file that needs no decoding is read by position.
	file      regularFile
	unclaimed int64 // the offset of the next block
}

type regularFile interface {
	io.ReaderAt
	io.Seeker
	Stat() (fs.FileInfo, error)
}

// claim reserves the next size bytes for readAt, and returns their offset. If the source can only
// be read in order, ok is false, and the caller uses fill.
func (s *source) claim(size int) (offset int64, ok bool) {
	offset = s.unclaimed
	s.unclaimed += int64(size)
	return offset, s.file != nil
}

// readAt reads a block that was claimed. Several goroutines may call it at once.
func (s *source) readAt(block []byte, offset int64) (n int, err error) {
	n, err = s.file.ReadAt(block, offset)
	if errors.Is(err, io.EOF) {
		// Whoever shares the file, as a shell shares standard input, finds it read to its end.
		_, _ = s.file.Seek(0, io.SeekEnd) // goByPosition has shown that it can seek
	}
	return n, err
}

// goByPosition lets the rest of the source be claimed, if it is a regular file with more to read.
// Standard input may be one, and need not have been at its start.
func (s *source) goByPosition() {
	file, ok := s.raw.(regularFile)
	if !ok || s.err != nil || s.utf16 != nil {
		return
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	offset, err := file.Seek(0, io.SeekCurrent)
	if err == nil && offset < info.Size() {
		s.file = file
		s.unclaimed = offset
	}
}

// fill reads as much as is to be had without a long wait. A pipe gives little at
// a time, and the SIMD engines want large batches.
func (s *source) fill(block []byte) (n int, err error) {
	if !s.started {
		n = s.start(block)
		defer s.goByPosition()
	}
	from := s.raw
	if s.utf16 != nil {
		from = s.utf16
	}
	deadline := time.Now().Add(gatherTime)
	for s.err == nil && n < len(block) && (n == 0 || readable(s.raw, time.Until(deadline))) {
		var more int
		more, s.err = from.Read(block[n:])
		n += more
	}
	return n, s.err
}

// start reads enough to know the encoding, and returns how much text that left in block.
func (s *source) start(block []byte) (n int) {
	s.started = true
	for s.err == nil && (n == 0 || n == 1 && block[0] >= 0xfe) {
		var more int
		more, s.err = s.raw.Read(block[n:])
		n += more
	}
	mark := string(block[:min(n, 2)])
	if mark != "\xff\xfe" && mark != "\xfe\xff" {
		return n
	}
	whole := io.Reader(bytes.NewReader(bytes.Clone(block[:n])))
	if s.err == nil {
		whole = io.MultiReader(whole, s.raw)
	} else if errors.Is(s.err, io.EOF) {
		s.err = nil
	}
	s.utf16 = transform.NewReader(whole, unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder())
	return 0
}
