package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/ompfront/ompfront/resolve"
)

type targetsCmd struct {
	Names  []string `arg:"" optional:"" name:"name" help:"Show these targets in full (default: list all)."`
	Format string   `enum:"text,json" default:"text" help:"Write text or json (one object a line)."`
}

func (c *targetsCmd) Run(a *app) error {
	p, err := a.projects(buildFlags{}).here()
	if err != nil {
		return err
	}
	for _, err := range faultsOf(p.broken) {
		a.complain(exitErrors, "%v", err)
	}
	targets := p.targets.Targets()
	if len(c.Names) > 0 {
		targets = make([]*resolve.Target, len(c.Names))
	}
	for i, name := range c.Names {
		if targets[i], err = p.targets.Find(name); err != nil {
			return err
		}
	}
	switch {
	case c.Format == "json":
		for _, t := range targets {
			if err := writeJSON(a.stdout, t); err != nil {
				return err
			}
		}
	case len(c.Names) > 0:
		for _, t := range targets {
			a.describeTarget(t)
		}
	default:
		table := tabwriter.NewWriter(a.stdout, 0, 0, gutter, ' ', 0)
		fmt.Fprintln(table, "target\tkind\tarch\torigin")
		for _, t := range targets {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", printable(t.Name), printable(strings.Join(t.Kind, " ")),
				printable(strings.Join(t.Arch, " ")), printable(t.Origin))
		}
		return table.Flush()
	}
	return nil
}

func (a *app) describeTarget(t *resolve.Target) {
	var macros []string
	for _, name := range slices.Sorted(maps.Keys(t.Macros)) {
		macros = append(macros, name+"="+t.Macros[name])
	}
	fmt.Fprintln(a.stdout, printable(t.Name))
	for _, field := range [][]string{
		append([]string{"kind"}, t.Kind...), append([]string{"arch"}, t.Arch...), append([]string{"isa"}, t.ISA...), {"uid", t.UID},
		append([]string{"macros"}, macros...), {"test", t.Test}, {"processor", t.Processor}, {"origin", t.Origin},
	} {
		if text := strings.Join(field[1:], " "); text != "" {
			writeWrapped(a.stdout, fmt.Sprintf("  %-10s ", field[0]), text)
		}
	}
}
