package main

import (
	"github.com/ompfront/ompfront/internal/cli"
	"github.com/ompfront/ompfront/project"
	"github.com/ompfront/ompfront/resolve"
	"github.com/ompfront/ompfront/rewrite"
)

type lowerCmd struct {
	cli.InputFlags
	buildFlags
	outputFlags
}

func (c *lowerCmd) Run(a *cli.App) error {
	if err := wantOneFile(c.Paths, "-w or --diff"); c.printsSource() && err != nil {
		return err
	}
	builds := newBuilds(a, c.buildFlags)
	return c.rewriteEach(a, c.InputFlags, func(u *cli.Unit) (*project.File, error) {
		p := builds.of(u)
		if p == nil {
			return u.File, nil
		}
		edits, found, err := rewrite.Lower(a.Ctx, u.File.File, rewrite.LowerOptions{Options: resolve.Options{Build: p.Build, Logger: a.Logger}})
		if err != nil {
			return nil, err
		}
		u.ShowErrors()
		u.Show(found)
		after, err := u.File.Edit(a.Ctx, edits)
		if err != nil {
			return nil, err
		}
		if c.printsSource() {
			u.ShowSource(after.Source.Content())
		}
		return after, nil
	})
}
