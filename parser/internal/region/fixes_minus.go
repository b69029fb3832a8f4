package region

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// minusReductions is what a file tells of reductions of "-" that the program declares itself.
type minusReductions struct {
	known    bool
	mayExist bool
	hasEnums bool // host code counts an enumeration as an integer, but a reduction may be declared for one
}

// minusRisk says why "+" may differ from the "-" of a reduction clause, or is empty. OpenMP's own two are the same,
// and a program cannot declare either for an arithmetic type.
func (v *vetter) minusRisk(r *ast.Region, op *ast.Operator) string {
	if !v.minus.known {
		v.minus = minusReductions{true, v.mayDeclareMinus(), strings.Contains(v.code.Source.Text(), "enum")}
	}
	if !v.minus.mayExist && !r.Stmt.Pragma.Blind {
		return ""
	}
	for n := range ast.Preorder(r.Directive) {
		c, isClause := n.(*ast.Clause)
		if !isClause || c.Operator() != op {
			continue
		}
		for _, arg := range c.Args {
			if item, isItem := arg.(*ast.Item); arg != op && (!isItem || !v.isArithmetic(r.Stmt, item)) {
				return "a `declare reduction` may give `-` its own meaning for `" + v.code.Source.Slice(arg.Extent()) + "`"
			}
		}
	}
	return ""
}

var (
	includeLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(?:#[ \t]*include\w*|^[ \t]*(?:#[ \t]*|export )?import\b)[ \t]*(\S*)`)
	})
	// standardHeader matches the headers of C and OpenMP, and those of C++, which have no extension.
	standardHeader = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^<([a-z_]+|(std[a-z]+|assert|complex|ctype|errno|float|inttypes|limits|math|omp|string|time|unistd)\.h)>`)
	})
)

// mayDeclareMinus reports whether the file, or one that it takes in, may have a "declare reduction" of "-".
func (v *vetter) mayDeclareMinus() bool {
	if v.code.Source.Lang().IsFortran() { // a type that is not plain comes from out of sight, or needs the declaration
		return true
	}
	for _, r := range v.regions {
		if d := r.Directive; isUnknown(d) || d.Name.Is(directives.DeclareReduction) && !declaresOtherThanMinus(d) {
			return true
		}
	}
	for _, include := range includeLine().FindAllStringSubmatch(v.code.Source.Text(), -1) {
		if !standardHeader().MatchString(include[1]) {
			return true
		}
	}
	return slices.ContainsFunc(v.code.Stmts, func(s *host.Stmt) bool { return s.Kind == host.Opaque })
}

func declaresOtherThanMinus(d *ast.Directive) bool {
	return slices.ContainsFunc(d.Args, func(n ast.Node) bool {
		decl, ok := n.(*ast.OperatorDecl)
		return ok && decl.Operator != nil && decl.Operator.Name != "-"
	})
}

// isArithmetic reports whether a list item plainly has one of the language's own arithmetic types in every build.
func (v *vetter) isArithmetic(at *host.Stmt, item *ast.Item) bool {
	if item.Base != nil || item.HasMember() {
		return false
	}
	decls := at.Scope.LookupAll(item.Name, at.Span.Start)
	return hidesOuterNames(decls, at) && !slices.ContainsFunc(decls, func(d *host.Decl) bool {
		if at.Lang().IsFortran() {
			return at.Scope.MayHide(item.Name, 0) || at.Scope.RestsOnGuess(d) || d.Type != host.Integer && d.Type != host.Real && d.Type != host.Complex
		}
		isPointer := d.Has(host.Pointer) && item.IsVariable()
		isNumber := d.Type == host.Real || d.Type == host.Logical || d.Type == host.Complex && at.Lang() == source.C ||
			d.Type == host.Integer && (!v.minus.hasEnums || spellsInteger(d))
		return isPointer || !isNumber
	})
}

// hidesOuterNames reports whether each build that has a statement has one of a name's declarations. In any other, the name
// means something from a scope further out.
func hidesOuterNames(decls []*host.Decl, at *host.Stmt) bool {
	lacking := at.Cond
	for _, d := range decls {
		if d.Stmt == nil || d.Scope.Outer == nil || d.File() != at.Scope.File {
			return true
		}
		lacking = lacking.And(d.Stmt.Cond.Not())
	}
	return len(decls) > 0 && !lacking.Possible()
}

// spellsInteger reports whether a declaration in C or C++ names its type with a keyword such as "int".
func spellsInteger(d *host.Decl) bool {
	if d.Stmt == nil {
		return false
	}
	spelled := false
	for _, t := range d.Stmt.Tokens() {
		switch {
		case t.Span.Start >= d.Span.Start:
			return spelled
		case t.Text == "enum", d.Kind == host.Parameter && (t.Text == "(" || t.Text == ","):
			spelled = false
		case slices.Contains([]string{"char", "short", "int", "long", "signed", "unsigned", "size_t"}, t.Text):
			spelled = true
		}
	}
	return false
}
