package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/project/internal/files"
	"github.com/ompfront/ompfront/project/internal/safefile"
	"github.com/ompfront/ompfront/project/internal/walk"
	"github.com/ompfront/ompfront/source"
)

// File is a parsed file of a project. It never changes: an edit gives a new one.
type File struct {
	*ast.File
	Config *Config

	project *Project
	entry   walk.Entry
	saved   *source.File // the text as it was read
	loader  *parser.Loader
	path    string // in the loader's file system
	command compileCommand
	indexes *indexes
	options parser.Options
}

// ErrOutside is the error of [File.Save] for a file that a walk reached only through a link. [Map] makes it a remark.
var ErrOutside error = walk.Remark("left as it is, since a link leads to it from the files that were named; name it to change it")

var (
	errBinary    = errors.New("this is a binary file")
	errNoProject = errors.New("the file belongs to no project")
)

// prepare reads a file and finds its settings, but does not parse it.
func (p *Project) prepare(ctx context.Context, s *settings, system files.System, loader *parser.Loader, indexes *indexes, e walk.Entry) (f *File, err error) {
	if err := cmp.Or(e.Err, ctx.Err()); err != nil {
		return nil, err
	}
	f = &File{project: p, entry: e, loader: loader, indexes: indexes, path: p.files.Path(e.Abs)}
	if f.Config, err = s.config(filepath.Dir(e.Abs)); err != nil {
		return nil, err
	}
	if f.command, err = s.command(e.Abs, f.Config); err != nil {
		return nil, err
	}
	f.options = s.parserOptions(f.command, f.Config)
	content, err := p.read(ctx, system, e)
	if err != nil {
		return nil, err
	}
	if f.saved = source.NewFile(e.Name, content, f.options.Lang); isBinary(f.saved) {
		return nil, errBinary
	}
	return f, nil
}

// read returns a file's content, or one byte more than the limit, which the parser then refuses. What was named may
// be a terminal or a pipe, so the wait for that can be interrupted.
func (p *Project) read(ctx context.Context, system files.System, e walk.Entry) (string, error) {
	if e.Mode.IsRegular() {
		return system.Read(e.Abs, limit.FileBytes)
	}
	var content string
	done := make(chan error, 1)
	go func() {
		var err error
		if e.Stdin {
			content, err = limit.Read(p.options.Stdin, limit.FileBytes)
		} else {
			content, err = system.Read(e.Abs, limit.FileBytes)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return content, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// isBinary judges a file by its start. A stray NUL, as in a comment, does not make source binary: a fiftieth of the
// bytes must be control characters too.
func isBinary(file *source.File) bool {
	text := file.Text()[:min(len(file.Text()), 8000)]
	if strings.IndexByte(text, 0) < 0 || file.IsUnmarkedUTF16() { // the parser names the cause of the latter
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

// parse returns the file with this text. It fails only if ctx ends.
func (f File) parse(ctx context.Context, text *source.File) (_ *File, err error) {
	if f.File, err = f.loader.ParseSource(ctx, text, f.path, f.options); f.File == nil {
		return nil, err
	}
	return &f, nil
}

// Edit returns the file with the edits made and parsed with the same settings, or f itself if there are none. It
// refuses a result that has a kind of error that f has not. Nothing is written.
func (f *File) Edit(ctx context.Context, edits []source.Edit) (*File, error) {
	if len(edits) == 0 {
		return f, nil
	} else if f.project == nil {
		return nil, errNoProject
	}
	content, err := f.Source.Apply(edits)
	if err != nil {
		return nil, err
	}
	after, err := f.parse(ctx, f.Source.WithContent(string(content)))
	if err != nil {
		return nil, err
	}
	allowed := map[string]bool{}
	for _, d := range f.Diagnostics {
		allowed[d.Code] = allowed[d.Code] || d.Severity == source.Error
	}
	for _, d := range after.Diagnostics {
		if d.Severity == source.Error && !allowed[d.Code] {
			return nil, fmt.Errorf("left as it is, since the result would not parse: on its line %d, %s",
				after.Source.Line(d.Span.Start), d.Message)
		}
	}
	return after, nil
}

// Save writes an edited file, so that a failure or a kill leaves the old one whole. The mode, the extended
// attributes and, where allowed, the owner are kept. It refuses a file that no longer holds the text that was read,
// and one that has several hard links. A file that would not change is not touched.
func (f *File) Save() error {
	switch {
	case f.project == nil:
		return errNoProject
	case f.entry.Stdin:
		return errors.New("standard input cannot be rewritten in place")
	case f.Source.Content() == f.saved.Content():
		return nil
	case f.entry.Outside:
		return ErrOutside
	case !f.project.files.OnDisk():
		return errors.New("the files of an fs.FS cannot be written")
	}
	if err := safefile.Replace(f.entry.Abs, []byte(f.saved.Content()), []byte(f.Source.Content())); err != nil {
		return err
	}
	f.project.Forget(f.entry.Abs)
	return nil
}
