package main

import (
	"bytes"
	"io"
	"strings"
	"unsafe"

	"github.com/ompfront/ompfront/internal/limit"
)

// readFile returns a file's content, or one byte more than the limit, which the parser then refuses.
func readFile(name string) (string, error) {
	f, err := openFile(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	return readAll(f, info.Size())
}

func readAll(r io.Reader, size int64) (string, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, min(size, limit.FileBytes+1)+bytes.MinRead))
	_, err := buffer.ReadFrom(io.LimitReader(r, limit.FileBytes+1))
	// Nothing else holds the buffer, so it need not be copied to become a string.
	return unsafe.String(unsafe.SliceData(buffer.Bytes()), buffer.Len()), err
}

// isBinary judges a file by its start. A stray NUL, as in a comment, does not make source binary: a fiftieth of the
// bytes must be control characters too. UTF-16 has been decoded by now.
func isBinary(text string) bool {
	text = text[:min(len(text), 8000)]
	if strings.IndexByte(text, 0) < 0 {
		return false
	}
	controls := 0
	for _, c := range []byte(text) {
		if c < '\t' || c > '\r' && c < ' ' {
			controls++
		}
	}
	return controls > max(2, len(text)/50)
}
