package limit

import (
	"bytes"
	"io"
	"io/fs"
	"sync"
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// textFile is a file that has just been opened, and whose whole text is at hand.
type textFile interface {
	fs.File
	Text() string
}

// Read returns the text that r holds. If that is more than the given number of bytes, it returns just one byte more.
func Read(r io.Reader, most int64) (string, error) {
	if f, inMemory := r.(textFile); inMemory {
		return f.Text()[:min(int64(len(f.Text())), most+1)], nil
	}
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	_, err := buffer.ReadFrom(io.LimitReader(r, most+1))
	return buffer.String(), err
}
