package main

import (
	"fmt"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/lint"
	"github.com/ompfront/ompfront/source"
)

type checkCmd struct {
	inputFlags
	Std      directives.Version `placeholder:"VERSION" help:"Hold the code to one version of OpenMP, such as 5.2."`
	Compiler string             `placeholder:"NAME" help:"Warn where gcc-12, gcc-16 or clang-22 departs from the specification."`
	Select   []string           `placeholder:"CODES" help:"Report only these codes; 'default' and 'all' stand for many."`
	Ignore   []string           `placeholder:"CODES" help:"Leave out these codes."`
	Format   string             `enum:"text,json,sarif,github" default:"text" help:"Write text, json (one object a line), sarif or github (annotations)."`
}

func (c *checkCmd) Run(a *app) error {
	return a.eachFile(&c.inputFlags, job{
		prepare: func(u *unit) error { u.options.Std = c.Std; return nil },
		work: func(u *unit) error {
			found, err := lint.Check(a.ctx, u.file, lint.Options{Std: c.Std, Compiler: c.Compiler, Select: c.Select, Ignore: c.Ignore})
			for _, d := range found {
				if d.Severity == source.Error {
					u.status = exitErrors
				}
				if p := u.file.Source.Position(d.Span.Start); c.Format == "json" {
					_ = writeJSON(&u.out, map[string]any{"file": p.File, "line": p.Line, "column": p.Column, "severity": d.Severity.String(), "code": d.Code, "message": d.Message})
				} else {
					fmt.Fprintln(&u.out, d.Error())
				}
			}
			return err
		},
	})
}
