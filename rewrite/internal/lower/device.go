package lower

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/resolve"
	"github.com/ompfront/ompfront/rewrite/internal/editor"
	"github.com/ompfront/ompfront/rewrite/internal/textfile"
	"github.com/ompfront/ompfront/selector"
	"github.com/ompfront/ompfront/source"
)

// logical returns the operators "and" and "or" of the file's language, with their blanks.
func (w *lowerer) logical() (and, or string) {
	if w.Fortran != nil {
		return " .and. ", " .or. "
	}
	return " && ", " || "
}

func (w *lowerer) both(a, b string) string {
	if a == "" {
		return b
	}
	and, _ := w.logical()
	return w.operand(a) + and + w.operand(b)
}

func (w *lowerer) operand(text string) string {
	if words := editor.WordsOf(text, w.Lang); len(words) == 1 && !w.IsMacro(text) {
		return text
	}
	return "(" + text + ")"
}

func deviceSet(r *ast.Region, when int) *ast.TraitSet {
	return r.Variants[when-1].Clause.Selector().Set(directives.SetTargetDevice)
}

// asksTraits reports whether a target_device set asks more of a device than whether it is the host.
func asksTraits(set *ast.TraitSet) bool {
	return slices.ContainsFunc(set.Traits, func(t *ast.Trait) bool {
		return t.Kind != directives.TraitDeviceNum && (t.Kind != directives.TraitKind || slices.ContainsFunc(t.Properties, func(n ast.Node) bool {
			p, ok := n.(*ast.Property)
			return !ok || !slices.Contains([]string{"host", "nohost", "any"}, p.Name)
		}))
	})
}

// deviceTest returns the run-time test for a target_device set, or "" if no device of the build has its traits.
// A program can ask only whether a device is the host, so the other devices must all agree.
func (w *lowerer) deviceTest(r *ast.Region, set *ast.TraitSet) (string, error) {
	traits := &ast.Selector{Sets: []*ast.TraitSet{{Kind: directives.SetDevice, Traits: slices.DeleteFunc(slices.Clone(set.Traits),
		func(t *ast.Trait) bool { return t.Kind == directives.TraitDeviceNum })}}}
	has := func(t *resolve.Target, side string) selector.Truth {
		t = cmp.Or(t, &resolve.Target{})
		device := &selector.Device{Kind: append([]string{side}, t.Kind...), Arch: t.Arch, ISA: t.ISA, UID: t.UID}
		return (&selector.Context{Device: device}).Match(traits).Static
	}
	images := w.build.Images()
	if len(images) == 0 {
		images = []*resolve.Target{nil}
	}
	onHost, onDevices := has(w.build.Host(), "host"), has(images[0], "nohost")
	switch {
	case set.Trait(directives.TraitUID) != nil:
		return "", refuse(r.Stmt.Span, "programs before OpenMP 6.0 cannot ask for a device's `uid`")
	case w.build.Host() == nil && asksTraits(set):
		return "", refuse(r.Stmt.Span, "`%s` also asks about the host, and no target names that", set)
	case slices.ContainsFunc(images, func(t *resolve.Target) bool { return has(t, "nohost") != onDevices }):
		return "", refuse(r.Stmt.Span, "`%s` holds for only some of the devices, and no OpenMP routine tells them apart", set)
	case onHost != selector.Yes && onDevices != selector.Yes:
		return "", nil
	}
	number, err := w.deviceNumber(r, set.Trait(directives.TraitDeviceNum).Expr())
	switch and, or := w.logical(); {
	case onDevices != selector.Yes: // -1 is omp_initial_device, which older headers lack
		return number + " == omp_get_initial_device()" + or + number + " == -1", err
	case onHost != selector.Yes:
		return number + " >= 0" + and + number + " < omp_get_num_devices()", err
	default:
		return number + " >= -1" + and + number + " <= omp_get_num_devices()", err
	}
}

// deviceNumber returns the text of a device_num, which a test names twice.
func (w *lowerer) deviceNumber(r *ast.Region, x *ast.Expr) (string, error) {
	if x == nil {
		return "omp_get_default_device()", nil
	}
	for _, use := range r.Stmt.UsesIn(r.Stmt.ParseExpr(x.Tokens)) {
		if use.Access&host.Write != 0 || use.Access&host.Called != 0 && !scan.HasPrefixFold(use.Name, "omp_get_") {
			return "", refuse(x.Span, "`device_num(%s)` may have side effects, and would be evaluated twice; put it in a variable", x)
		}
	}
	text, l := x.String(), w.Layouts[r]
	if from, to, exact := editor.WordRange(l.Words, x.Span); exact && l.Words[from-1].Text == "(" && l.Words[to].Text == ")" {
		text = strings.TrimSpace(editor.Style{Width: textfile.Unbounded}.Spell(0, l.Words[from:to], false))
	}
	return w.operand(text), nil
}

// runtimeImports returns the edits that declare OpenMP's routines for the guards that call them.
func (w *lowerer) runtimeImports() []source.Edit {
	funcs := slices.SortedFunc(maps.Keys(w.usesRuntime), func(a, b *host.Func) int { return cmp.Compare(a.Stmt.Span.Start, b.Stmt.Span.Start) })
	if w.Fortran == nil && len(funcs) > 0 {
		return w.includeHeader(funcs[0])
	}
	var edits []source.Edit
	for _, f := range funcs {
		if seesRuntime(f.Stmt) {
			continue
		}
		first := f.Stmt.Body[0].Span.Start
		indent := w.Indent(cmp.Or(f.Stmt.Body.First(), f.Stmt).Span.Start)
		line := w.LineWithOpenMP("use omp_lib, only: omp_get_default_device, omp_get_initial_device, omp_get_num_devices", indent, 0, first)
		if f.Stmt.Head.Len() > 0 {
			edits = append(edits, w.LinesAfter(f.Stmt.Head.End, line))
		} else {
			edits = append(edits, w.LinesBefore(first, line))
		}
	}
	return edits
}

// includeHeader includes omp.h after the file's opening includes, unless every build with OpenMP does so already.
func (w *lowerer) includeHeader(first *host.Func) []source.Edit {
	lines := []string{"#ifdef _OPENMP", "#include <omp.h>", "#endif"}
	edit := w.LinesBefore(w.Line(0).Start, lines...)
	for _, h := range w.HashLines(textfile.Span(0, first.Stmt.Span.Start)) {
		if h.Name != "include" {
			continue
		}
		text := w.File.Source.Slice(h.Span)
		isAlways := h.Inside == nil || h.Inside.Outer == nil && isOnlyWithOpenMP(w.File.Host, h.Span.Start) || isInArm(first.Stmt, h.Inside)
		if isAlways && (strings.Contains(text, "<omp.h>") || strings.Contains(text, `"omp.h"`)) {
			return nil
		}
		if h.Inside == nil && h.Span.Start < w.File.Host.Stmts[0].Span.Start {
			edit = w.LinesAfter(h.Span.End, lines...)
		}
	}
	return []source.Edit{edit}
}

func isInArm(s *host.Stmt, arm *textfile.IfArm) bool {
	return arm.Line.Start < s.Span.Start && s.Span.End <= arm.End
}

// seesRuntime reports whether a Fortran procedure, or a unit around it, takes in all of omp_lib.
func seesRuntime(s *host.Stmt) bool {
	for own := s.Cond; s != nil; s = s.Parent {
		for _, member := range s.Body {
			if member.Kind != host.Declaration && member.Kind != host.Opaque || !own.Implies(member.Cond) {
				continue
			}
			var text strings.Builder
			for _, t := range member.Tokens() {
				text.WriteString(strings.ToLower(t.Text))
			}
			if all := text.String(); strings.HasPrefix(all, "use") && strings.HasSuffix(all, "omp_lib") ||
				strings.HasPrefix(all, "include") && strings.Contains(all, "omp_lib.h") {
				return true
			}
		}
	}
	return false
}
