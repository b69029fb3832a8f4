//go:build unix

package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// rawFile is a file for blocking reads. It takes fewer system calls than an os.File, which is tried with the
// poller; that shows over a tree of small files.
type rawFile struct {
	fd   int
	name string
}

func openFile(name string) (fs.File, error) {
	for {
		fd, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
		if err == nil {
			return &rawFile{fd, name}, nil
		}
		if !errors.Is(err, syscall.EINTR) {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
}

func (f *rawFile) Read(buffer []byte) (int, error) {
	for {
		switch n, err := syscall.Read(f.fd, buffer); {
		case err == nil && n == 0 && len(buffer) > 0:
			return 0, io.EOF
		case err == nil:
			return n, nil
		case !errors.Is(err, syscall.EINTR):
			return 0, &fs.PathError{Op: "read", Path: f.name, Err: err}
		}
	}
}

func (f *rawFile) Stat() (fs.FileInfo, error) { return os.Stat(f.name) }

func (f *rawFile) Close() error { return syscall.Close(f.fd) }
