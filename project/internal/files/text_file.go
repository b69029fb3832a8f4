package files

import (
	"io/fs"
	"path/filepath"
	"strings"
	"time"
)

// textFile is a file in memory, as an fs.File and its fs.FileInfo.
type textFile struct {
	strings.Reader
	name, text string
}

func newTextFile(name, text string) *textFile { return &textFile{*strings.NewReader(text), name, text} }

// Text spares [limit.Read] a copy.
func (f *textFile) Text() string { return f.text }

func (f *textFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f *textFile) Close() error               { return nil }
func (f *textFile) Name() string               { return filepath.Base(f.name) }
func (f *textFile) Mode() fs.FileMode          { return 0o644 }
func (f *textFile) ModTime() time.Time         { return time.Time{} }
func (f *textFile) IsDir() bool                { return false }
func (f *textFile) Sys() any                   { return nil }
