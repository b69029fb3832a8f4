package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/internal/report"
	"github.com/ompfront/ompfront/source"
)

type parseCmd struct {
	inputFlags
	Format string `enum:"text,json,dot" default:"text" help:"Write text, json (one object a line) or dot (a Graphviz graph)."`
}

func (c *parseCmd) Run(a *app) error {
	write := map[string]func(*unit) error{"text": writeOutline, "json": writeRecords, "dot": writeGraph}[c.Format]
	if c.Format == "dot" {
		fmt.Fprint(a.stdout, graphStart)
		defer fmt.Fprint(a.stdout, graphEnd)
	}
	return a.eachFile(&c.inputFlags, job{forgets: true, work: func(u *unit) error {
		a.showErrors(u, u.file.Diagnostics)
		return write(u)
	}})
}

// showErrors writes the errors among the diagnostics to standard error, for a command whose output is something else.
func (a *app) showErrors(u *unit, found source.Diagnostics) {
	if found.Err() == nil {
		return
	}
	found = slices.DeleteFunc(slices.Clone(found), func(d source.Diagnostic) bool { return d.Severity != source.Error })
	u.status = max(u.status, exitErrors)
	u.errOut.Write(report.Style{Color: a.errColor}.Render(found, u.file.Host).Bytes)
}

// maxIndent keeps a line of the outline short however deep its region lies.
const maxIndent = 16

// writeOutline writes a line for each directive, indented below the regions that hold it.
func writeOutline(u *unit) error {
	file := u.file.Source
	depth := map[*ast.Region]int{}
	for r := range u.file.All() {
		if r.Parent != nil {
			depth[r] = depth[r.Parent] + 1
		}
		line := fmt.Sprintf("%s: %s%s  [%s]", file.Position(r.Stmt.Span.Start),
			strings.Repeat("  ", min(depth[r], maxIndent)), r.Directive, strings.Join(facts(file, r), ", "))
		fmt.Fprintln(&u.out, printable(line))
	}
	return nil
}

// facts lists what the outline and the graph say of a region beside its text.
func facts(file *source.File, r *ast.Region) []string {
	facts := []string{categoryOf(r.Directive)}
	if depth, known := r.LoopDepth(r.Directive); known && depth > 1 {
		facts = append(facts, fmt.Sprintf("%d loops", depth))
	}
	switch body := bodyLines(file, r); {
	case body == nil:
	case body.Line == body.EndLine:
		facts = append(facts, fmt.Sprintf("line %d", body.Line))
	default:
		facts = append(facts, fmt.Sprintf("lines %d-%d", body.Line, body.EndLine))
	}
	if levels := r.Levels(); levels.Parallel[1] > 1 || levels.Active != levels.Parallel {
		facts = append(facts, fmt.Sprintf("parallel level %s (%s active)", between(levels.Parallel), between(levels.Active)))
	}
	if r.Stmt.Cond != nil {
		facts = append(facts, "#if "+r.Stmt.Cond.String())
	}
	if r.Directive.Broken {
		facts = append(facts, "broken")
	}
	return facts
}

func between(bounds [2]int) string {
	if bounds[0] == bounds[1] {
		return fmt.Sprint(bounds[0])
	}
	return fmt.Sprintf("%d-%d", bounds[0], bounds[1])
}

// categoryOf calls a directive that is not known a utility: as far as can be told, it governs nothing.
func categoryOf(d *ast.Directive) string {
	if d.Category() == 0 {
		return directives.Utility.String()
	}
	return d.Category().String()
}
