package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/ompfront/ompfront/internal/manual"
)

type explainCmd struct {
	Name []string `arg:"" optional:"" help:"A code such as loop-form, a directive such as 'target teams', or a clause (default: list the codes)."`
}

func (c *explainCmd) Run(a *app) error {
	if len(c.Name) == 0 {
		table := tabwriter.NewWriter(a.stdout, 0, 0, gutter, ' ', 0)
		for _, t := range manual.Codes() {
			fmt.Fprintf(table, "%s\t%s\n", t.Name, t.Summary)
		}
		return table.Flush()
	}
	topics, err := manual.Find(strings.Join(c.Name, " "))
	for i, t := range topics {
		if i > 0 {
			fmt.Fprintln(a.stdout)
		}
		fmt.Fprintf(a.stdout, "%s (%s)\n", t.Name, t.Kind)
		writeWrapped(a.stdout, "  ", t.Summary)
		if t.Doc != "" {
			fmt.Fprintln(a.stdout)
			writeWrapped(a.stdout, "  ", t.Doc)
		}
		if len(t.Facts) > 0 {
			fmt.Fprintln(a.stdout)
		}
		for _, fact := range t.Facts {
			writeWrapped(a.stdout, fmt.Sprintf("  %-13s ", fact.Label), fact.Text)
		}
	}
	return err
}
