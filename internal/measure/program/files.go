package program

import (
	"io"
	"os"
)

// openFiles are the files of one run.
type openFiles struct {
	files     []*os.File
	temporary string
}

// holding returns a file that holds data. The input is a file and not a pipe
// because it is on the judge, where some solutions map it into memory.
func (o *openFiles) holding(data []byte) (*os.File, error) {
	file, err := os.CreateTemp("", "boardbench-*.in")
	if err != nil {
		return nil, err
	}
	o.files, o.temporary = append(o.files, file), file.Name()
	if _, err = file.Write(data); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	return file, err
}

func (o *openFiles) pipe() (readEnd, writeEnd *os.File, err error) {
	if readEnd, writeEnd, err = os.Pipe(); err == nil {
		o.files = append(o.files, readEnd, writeEnd)
	}
	return readEnd, writeEnd, err
}

// close ignores errors: some of the files are closed already, and none holds anything to keep.
func (o *openFiles) close() {
	for _, file := range o.files {
		_ = file.Close()
	}
	if o.temporary != "" {
		_ = os.Remove(o.temporary)
	}
}
