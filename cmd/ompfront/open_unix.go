//go:build unix

package main

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// openFile opens a file for blocking reads. It takes fewer system calls than os.Open, which
// tries every file with the poller; that shows over a tree of small files.
func openFile(name string) (*os.File, error) {
	for {
		fd, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
		if err == nil {
			return os.NewFile(uintptr(fd), name), nil
		}
		if !errors.Is(err, syscall.EINTR) {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
}
