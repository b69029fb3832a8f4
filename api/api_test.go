// Package api holds the listing of everything that the module exports, and the test that compares it.
package api

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

var update = flag.Bool("update", false, "add new names to the listing")

const module = "github.com/ompfront/ompfront"

func load(t *testing.T, mode packages.LoadMode, pattern string) []*packages.Package {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Mode: mode | packages.NeedName}, pattern)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load %s: %v", pattern, err)
	}
	return slices.DeleteFunc(loaded, func(p *packages.Package) bool {
		return p.Name == "main" || strings.Contains(p.PkgPath, "/internal/")
	})
}

// TestListing fails for a line that is gone, whatever the flags: taking one out of api.txt is a break.
func TestListing(t *testing.T) {
	var got []string
	for _, p := range load(t, packages.NeedTypes, module+"/...") {
		got = append(got, exports(p.Types)...)
	}
	slices.Sort(got)
	listing, err := os.ReadFile("api.txt")
	if err != nil {
		t.Fatal(err)
	}
	want := strings.FieldsFunc(string(listing), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range want {
		if _, kept := slices.BinarySearch(got, line); !kept {
			t.Errorf("gone or changed, which breaks programs that use it: %s", line)
		}
	}
	for _, line := range got {
		switch {
		case strings.Contains(line, "participle") || strings.Contains(line, "/internal/"):
			t.Errorf("shows a type that is not ours to promise: %s", line)
		case !*update && !slices.Contains(want, line):
			t.Errorf("new, and a promise for good; -update adds it: %s", line)
		}
	}
	if *update && !t.Failed() {
		if err := os.WriteFile("api.txt", []byte(strings.Join(got, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// exports describes each exported name, field and method of a package on a line.
func exports(p *types.Package) []string {
	var lines []string
	spell := func(t types.Type) string {
		if signature, ok := t.(*types.Signature); ok && signature.TypeParams().Len() == 0 { // names are no promise
			t = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
		}
		return types.TypeString(t, func(other *types.Package) string {
			if other == p {
				return ""
			}
			if strings.Contains(other.Path(), "/internal/") || strings.Contains(other.Path(), "participle") {
				return other.Path()
			}
			return other.Name()
		})
	}
	add := func(name, kind, rest string) {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s.%s %s %s", p.Name(), name, kind, rest)))
	}
	for _, name := range p.Scope().Names() {
		switch object := p.Scope().Lookup(name); object.(type) {
		case *types.Const:
			if object.Exported() {
				add(name, "const", spell(object.Type()))
			}
		case *types.Var:
			if object.Exported() {
				add(name, "var", spell(object.Type()))
			}
		case *types.Func:
			if object.Exported() {
				add(name, spell(object.Type()), "")
			}
		case *types.TypeName:
			if object.Exported() {
				describeType(object.Type(), spell, func(member, kind, rest string) { add(name+member, kind, rest) })
			}
		}
	}
	return lines
}

func unnamed(list *types.Tuple) *types.Tuple {
	var vars []*types.Var
	for v := range list.Variables() {
		vars = append(vars, types.NewParam(v.Pos(), v.Pkg(), "", v.Type()))
	}
	return types.NewTuple(vars...)
}

func describeType(t types.Type, spell func(types.Type) string, add func(member, kind, rest string)) {
	methods := types.NewMethodSet(types.NewPointer(t))
	switch under := t.Underlying().(type) {
	case *types.Struct:
		add("", "type", "struct")
		for field := range under.Fields() {
			if field.Exported() {
				add("."+field.Name(), "field", spell(field.Type()))
			}
		}
	case *types.Interface:
		methods = types.NewMethodSet(t)
		add("", "type", fmt.Sprintf("interface of %d methods", methods.Len())) // one more breaks its implementers
	default:
		add("", "type", spell(under))
	}
	for method := range methods.Methods() {
		if method.Obj().Exported() {
			add("."+method.Obj().Name(), "method", strings.TrimPrefix(spell(method.Type()), "func"))
		}
	}
}

func TestParserNeedsOnlyParticiple(t *testing.T) {
	for p := range packages.Postorder(load(t, packages.NeedImports|packages.NeedDeps|packages.NeedModule, module+"/parser")) {
		if p.Module != nil && p.Module.Path != module && p.Module.Path != "github.com/alecthomas/participle/v2" {
			t.Errorf("parser pulls in %s", p.PkgPath)
		}
	}
}

func TestPackagesImportOnlyEarlierOnes(t *testing.T) {
	order := strings.Fields("source directives lexer host ast selector parser resolve sharing rewrite lint cgolint")
	for _, p := range load(t, packages.NeedImports, module+"/...") {
		for path := range p.Imports {
			if slices.Index(order, strings.TrimPrefix(path, module+"/")) > slices.Index(order, p.Name) {
				t.Errorf("%s imports %s", p.Name, path)
			}
		}
	}
}
