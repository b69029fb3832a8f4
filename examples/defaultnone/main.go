// Command defaultnone prints a source file with default(none), and the shared clause that it then needs,
// added to each parallel construct.
package main

import (
	"log"
	"os"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/rewrite"
	"github.com/ompfront/ompfront/sharing"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: defaultnone FILE")
	}
	file := must(parser.ParseFile(os.Args[1], must(os.ReadFile(os.Args[1])), parser.Options{}))
	analysis := sharing.New(file)
	var edits []rewrite.Edit
	for r := range file.Regions() {
		if d := r.Directive; !d.Name.Has(directives.Parallel) || d.Has(directives.ClauseDefault) {
			continue
		}
		if text, obstacle := clausesFor(r, analysis.Region(r)); obstacle != "" {
			log.Printf("%s: left as it is: %s", file.Source.Position(r.Stmt.Span.Start), obstacle)
		} else {
			edits = append(edits, rewrite.AddClauses(r, must(rewrite.ParseClauses(r.Directive, text))...))
		}
	}
	must(os.Stdout.Write(must(rewrite.Apply(file, edits))))
}

// clausesFor returns the clauses to add to a region, or why the list cannot be known.
func clausesFor(r *ast.Region, env *sharing.Environment) (text, obstacle string) {
	if len(env.Hidden) > 0 || r.Directive.HasOpaque() || r.Stmt.Pragma.FromMacro {
		return "", "a macro or an include hides a part of it"
	}
	var shared []string
	for _, v := range env.Variables {
		switch {
		case v.How != sharing.Implicit: // it is predetermined, or listed already
		case v.Doubt != sharing.Sure:
			return "", v.Name + ": " + v.Doubt.String()
		case v.Decl.Stmt != nil && !r.Stmt.Cond.Implies(v.Decl.Stmt.Cond):
			return "", v.Name + ": it is declared under another #if condition"
		default:
			shared = append(shared, v.Name)
		}
	}
	return strings.TrimSuffix("default(none) shared("+strings.Join(shared, ", ")+")", " shared()"), ""
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
