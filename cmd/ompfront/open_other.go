//go:build !unix

package main

import (
	"io/fs"
	"os"
)

func openFile(name string) (fs.File, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return f, nil
}
