package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/source"
)

// outputFlags says where a command that rewrites files puts the result.
type outputFlags struct {
	Write bool `short:"w" help:"Write the result to the files, not to standard output."`
	Diff  bool `help:"Print the changes as a unified diff."`
}

// printsSource reports whether the result itself goes to standard output.
func (o outputFlags) printsSource() bool { return !o.Write && !o.Diff }

// wantOneFile refuses paths that would run several files together on standard output.
func wantOneFile(paths []string, ways string) error {
	isFolder := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir()
	}
	if len(paths) == 1 && !isFolder(paths[0]) {
		return nil
	}
	return errors.New("only one file can go to standard output: name one, or give " + ways)
}

// edited makes the edits and parses the result.
func (a *app) edited(u *unit, edits []source.Edit) (*ast.File, error) {
	if len(edits) == 0 {
		return u.file, nil
	}
	content, err := u.file.Source.Apply(edits)
	if err != nil {
		return nil, fmt.Errorf("internal error, please report it: %w", err)
	}
	return a.verify(u, content)
}

// deliver shows the changes to a file and saves them, as the flags ask.
func (a *app) deliver(u *unit, after *source.File, o outputFlags) error {
	if o.Diff {
		a.showDiff(u, after)
	}
	if o.Write {
		return a.save(u, after)
	}
	return nil
}
