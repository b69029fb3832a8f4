package main

import (
	"cmp"
	"fmt"

	"github.com/ompfront/ompfront/internal/cli"
	"github.com/ompfront/ompfront/project"
	"github.com/ompfront/ompfront/report"
	"github.com/ompfront/ompfront/rewrite"
)

type fmtCmd struct {
	cli.InputFlags
	outputFlags
	List   bool   `short:"l" help:"List the files that would change, and exit with 1 if there are any."`
	Width  int    `placeholder:"N" help:"Break the lines of directives that pass this column (default: 100, and 72 in fixed form)."`
	Reflow bool   `help:"Join each directive's lines and break them anew, rather than keep the author's breaks."`
	Case   string `placeholder:"CASE" help:"The letter case of Fortran's sentinels and OpenMP keywords: keep (the default), lower or upper."`
}

// letterCase reads the name of a letter case, where "" is the default.
func letterCase(name string) (c rewrite.Case, known bool) {
	known = name == "" || c.UnmarshalText([]byte(name)) == nil
	return c, known
}

func (c *fmtCmd) Run(a *cli.App) error {
	prints := c.printsSource() && !c.List
	if c.Width < 0 {
		return fmt.Errorf("--width is %d, want a positive number", c.Width)
	}
	if err := wantOneFile(c.Paths, "-w, -l or --diff"); prints && err != nil {
		return err
	}
	if _, known := letterCase(c.Case); !known {
		return fmt.Errorf("--case is %q, want keep, lower or upper", c.Case)
	}
	return c.rewriteEach(a, c.InputFlags, func(u *cli.Unit) (*project.File, error) {
		u.ShowErrors()
		set := u.File.Config.Fmt
		keywords, _ := letterCase(cmp.Or(c.Case, set.KeywordCase)) // the configuration has checked its own
		opts := rewrite.FormatOptions{Width: cmp.Or(c.Width, set.Width), Case: keywords, Reflow: c.Reflow || set.Reflow}
		edits, err := rewrite.FormatContext(a.Ctx, u.File.File, opts)
		if err != nil {
			return nil, err
		}
		after, err := u.File.Edit(a.Ctx, edits)
		if err != nil {
			return nil, err
		}
		switch {
		case prints:
			u.ShowSource(after.Source.Content())
		case c.List && after != u.File:
			fmt.Fprintln(&u.Out, report.Printable(u.File.Source.Name()))
			u.Status = max(u.Status, cli.ExitErrors)
		}
		return after, nil
	})
}
