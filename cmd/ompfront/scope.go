package main

import (
	"errors"

	"github.com/ompfront/ompfront/checker"
	"github.com/ompfront/ompfront/internal/cli"
	"github.com/ompfront/ompfront/project"
	"github.com/ompfront/ompfront/report"
	"github.com/ompfront/ompfront/rewrite"
	"github.com/ompfront/ompfront/source"
)

type scopeCmd struct {
	cli.InputFlags
	outputFlags
	Maps   bool   `help:"Also write explicit map clauses for target constructs."`
	Format string `enum:"text,json" default:"text" help:"Show the variables as text, or as json (one object a line)."`
}

func (c *scopeCmd) Run(a *cli.App) error {
	if c.Diff && c.Format == "json" {
		return errors.New("--diff and --format json both print to standard output: give one of them")
	}
	linter := &checker.Checker{Builds: a.Builds()}
	return c.rewriteEach(a, c.InputFlags, func(u *cli.Unit) (*project.File, error) {
		u.ShowErrors()
		findings, err := linter.Check(a.Ctx, u.File)
		if err != nil {
			return nil, err
		}
		file := u.File.File
		scoper := rewrite.NewScoper(a.Ctx, file, rewrite.ScopeOptions{Maps: c.Maps, Program: u.File.Program(), Findings: findings})
		if c.printsSource() || c.Format == "json" {
			err = report.Style{Format: report.Format(c.Format), Color: a.OutColor}.Scopes(&u.Out, file, scoper)
		} else {
			err = report.ScopeRemarks(&u.ErrOut, file, scoper)
		}
		if err != nil || c.printsSource() {
			return u.File, err
		}
		changes, err := scoper.Changes()
		if err != nil {
			return nil, err
		}
		var edits []source.Edit
		for _, change := range changes {
			edits = append(edits, change.Edits...)
		}
		return u.File.Edit(a.Ctx, edits)
	})
}
