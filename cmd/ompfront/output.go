package main

import (
	"errors"
	"os"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/internal/cli"
	"github.com/ompfront/ompfront/project"
	"github.com/ompfront/ompfront/rewrite"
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

// rewriteEach calls change for each file, and shows or saves its result as the flags ask. Nothing is saved until all
// files are done, so each sees the old text of its headers and modules, in whatever order they are read.
func (o outputFlags) rewriteEach(a *cli.App, in cli.InputFlags, change func(*cli.Unit) (*project.File, error)) error {
	var unsaved []*project.File
	err := a.EachFile(in.Paths, a.Options(in), func(u *cli.Unit) error {
		after, err := change(u)
		if err != nil {
			return err
		}
		if o.Diff {
			u.ShowSource(rewrite.Diff(u.File.Source, after.Source))
		}
		if o.Write {
			text := *after
			text.File = &ast.File{Source: after.Source} // the tree is large, and may be only lent
			u.Then = func() error { unsaved = append(unsaved, &text); return nil }
		}
		return nil
	})
	if err != nil {
		return err
	}
	return saveAll(a, unsaved)
}

// saveAll goes on after a file that cannot be saved. The error is that of an interrupt.
func saveAll(a *cli.App, files []*project.File) error {
	for _, f := range files {
		if a.Ctx.Err() != nil {
			break
		}
		switch err := cli.Save(f); {
		case errors.Is(err, project.ErrOutside):
			a.Complain(0, "%s: %v", f.Source.Name(), err)
		case err != nil:
			a.Complain(cli.ExitTrouble, "%s: %v", f.Source.Name(), err)
		}
	}
	return a.Ctx.Err()
}
