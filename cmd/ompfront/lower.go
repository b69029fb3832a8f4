package main

import (
	"github.com/ompfront/ompfront/internal/report"

	"github.com/ompfront/ompfront/resolve"
	"github.com/ompfront/ompfront/rewrite"
)

type lowerCmd struct {
	inputFlags
	buildFlags
	outputFlags
}

func (c *lowerCmd) Run(a *app) error {
	if err := wantOneFile(c.Paths, "-w or --diff"); c.printsSource() && err != nil {
		return err
	}
	projects := a.projects(c.buildFlags)
	return a.eachFile(&c.inputFlags, job{work: func(u *unit) error {
		p := projects.of(u)
		if p == nil {
			return nil
		}
		edits, found, err := rewrite.Lower(a.ctx, u.file, rewrite.LowerOptions{Options: resolve.Options{Build: p.build, Logger: a.logger}})
		if err != nil {
			return err
		}
		a.showErrors(u, u.file.Diagnostics)
		if found.Err() != nil {
			u.status = max(u.status, exitErrors)
		}
		u.errOut.Write(report.Style{Color: a.errColor}.Render(found, u.file.Host).Bytes)
		after, err := a.edited(u, edits)
		if err != nil {
			return err
		}
		if c.printsSource() {
			a.showSource(u, after.Source.Content())
		}
		return a.deliver(u, after.Source, c.outputFlags)
	}})
}
