package fuzz

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/rewrite"
	"github.com/ompfront/ompfront/sharing"
	"github.com/ompfront/ompfront/source"
)

// FuzzScope checks that writing out default(none) and maps gives no error, that each variable keeps its attribute,
// and that a second run changes nothing.
func FuzzScope(f *testing.F) {
	seedRewrites(f, "scope", 0, 1)
	seedRewrites(f, "mistakes", 1)
	f.Fuzz(func(t *testing.T, text []byte, lang, choice byte) { checkScope(t, text, lang, choice) })
}

func checkScope(t tester, text []byte, lang, choice byte) {
	opts := rewrite.ScopeOptions{Maps: choice&1 != 0}
	before, invalid := parseToRewrite(text, lang)
	edits := scopeEdits(t, before, opts)
	if len(edits) == 0 || invalid != nil {
		return
	}
	after, err := rewritten(t, before, edits)
	if err != nil {
		t.Fatalf("%v\n%s", err, after.Source.Text())
	}
	now := attributesOf(after, false)
	for place, old := range attributesOf(before, true) {
		if !maps.Equal(old, now[place]) {
			t.Fatalf("%+v was %v, and is %v\n%s", place, old, now[place], rewrite.Diff(before.Source, after.Source))
		}
	}
	if again := scopeEdits(t, after, opts); len(again) > 0 {
		t.Fatalf("a second run makes %v\n%s", again, after.Source.Text())
	}
}

// scopeEdits also asks for the view, which must not panic.
func scopeEdits(t tester, f *ast.File, opts rewrite.ScopeOptions) (edits []source.Edit) {
	scoper := rewrite.NewScoper(t.Context(), f, opts)
	for r := range f.Regions() {
		scoper.Scopes(r)
		_, _ = scoper.OffloadMaps(r)
	}
	changes, err := scoper.Changes()
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range changes {
		edits = append(edits, change.Edits...)
	}
	return edits
}

// variablePlace names a variable of a construct in a way that changes to directives do not move.
type variablePlace struct {
	construct, name string
	after           int // how many statements that are no directives come before the construct
	depth           int
}

// attributesOf returns the attributes that each variable has, over all #if readings and contexts. With onlySure it
// leaves out what need not be listed: constants, and names that a compiler may not take for a variable's use.
func attributesOf(f *ast.File, onlySure bool) map[variablePlace]map[string]bool {
	after, count := map[*host.Stmt]int{}, 0
	for s := range f.Host.Stmts.All() {
		if after[s] = count; s.Kind != host.Directive {
			count++
		}
	}
	isSure := func(use sharing.Use) bool { return !use.Unsure && use.Access != host.Unevaluated }
	all, analysis := map[variablePlace]map[string]bool{}, sharing.New(f)
	for r := range f.Regions() {
		for _, variant := range r.Variants {
			for _, context := range variant.Contexts {
				depth := len(slices.Collect(context.Frames()))
				for _, v := range analysis.Variant(r, variant.Directive, context).Variables {
					if v.Decl == nil || v.Local || onlySure && (!v.Decl.IsVariable() || v.Decl.Has(host.Const) || !slices.ContainsFunc(v.Uses, isSure)) {
						continue
					}
					place := variablePlace{fmt.Sprint(variant.Directive.Name, variant.When), f.Source.Lang().Fold(v.Name), after[r.Stmt], depth}
					if all[place] == nil {
						all[place] = map[string]bool{}
					}
					all[place][describeAttribute(v)] = true
				}
			}
		}
	}
	return all
}

// describeAttribute passes over whether a pointer is mapped, since a map of a section of it leaves it firstprivate.
func describeAttribute(v *sharing.Variable) string {
	if v.Decl.Has(host.Pointer) && v.Device.Attribute != sharing.Unknown && (v.Attribute == v.Device.Attribute || v.Attribute == sharing.Shared) {
		return "a pointer on the device"
	}
	return fmt.Sprint(v.Attribute, ", on the device ", v.Device.Attribute)
}
