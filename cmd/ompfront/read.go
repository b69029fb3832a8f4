package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"unsafe"

	"github.com/ompfront/ompfront/internal/limit"
)

// reader reads one file after another into the same memory. Each text is good only until the next read.
type reader struct {
	stdin  io.Reader
	buffer []byte
}

// read returns a unit's content, or one byte more than the limit, which the parser then refuses. An argument may be
// a terminal or a pipe, so the wait for one can be interrupted; the reader is of no use after that.
func (r *reader) read(ctx context.Context, u *unit) (string, error) {
	if u.mode.IsRegular() {
		return r.file(u.name)
	}
	type result struct {
		content string
		err     error
	}
	results := make(chan result, 1)
	go func() {
		var got result
		if u.stdin {
			got.content, got.err = r.all(r.stdin, 0)
		} else {
			got.content, got.err = r.file(u.name)
		}
		results <- got
	}()
	select {
	case got := <-results:
		return got.content, got.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (r *reader) file(name string) (string, error) {
	f, err := openFile(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	// Most files fit, and then their size need not be asked for.
	n, err := io.ReadFull(f, r.buffer)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return r.text(n), nil
	} else if err != nil {
		return "", err
	}
	if info, err := f.Stat(); err == nil && info.Size() >= int64(n) {
		size := min(max(info.Size(), 2*int64(n)), limit.FileBytes+1) + bytes.MinRead
		r.buffer = append(make([]byte, 0, size), r.buffer...)
	}
	return r.all(f, n)
}

// all reads to the end, after the bytes that the buffer has already.
func (r *reader) all(from io.Reader, has int) (string, error) {
	buffer := bytes.NewBuffer(r.buffer[:has])
	_, err := buffer.ReadFrom(io.LimitReader(from, int64(limit.FileBytes+1-has)))
	r.buffer = buffer.Bytes()[:min(buffer.Cap(), limit.FileBytes+1)]
	return r.text(buffer.Len()), err
}

func (r *reader) text(size int) string { return unsafe.String(unsafe.SliceData(r.buffer), size) }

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
