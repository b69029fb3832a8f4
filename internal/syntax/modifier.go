package syntax

import (
	"iter"
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/codes"
	"github.com/ompfront/ompfront/source"
)

// mapModifiers reads the modifiers of map, to and from. Older versions let a comma follow each of them or not.
func (r *reader) mapModifiers(c *ast.Clause, usage directives.Usage, ts run) {
	owner := c.Kind.String()
	if ts.isName() {
		c.Modifiers = r.modifiers(owner, usage, ts)
		return
	}
	if n := len(ts); n > 1 && ts[n-1].Text == "," {
		ts = ts[:n-1]
	}
	c.Modifiers = r.modifierList(r.count(ts, ','))
	for more := true; more; {
		var piece run
		piece, ts, more = r.cut(ts, ',')
		for len(piece) > 1 && piece.startsWithName() {
			first, inside, rest := piece.call()
			if kind, _ := r.findModifier(usage, &first[0], inside != nil); !rest.startsWithName() || kind == 0 && !r.mayBeMacro(first) {
				break
			}
			c.Spelling |= ast.NoCommas
			c.Modifiers, piece = append(c.Modifiers, r.modifier(owner, usage, first, false)), rest
		}
		c.Modifiers = append(c.Modifiers, r.modifier(owner, usage, piece, !more))
	}
	// Since 6.0, delete can also modify a map type.
	isOtherType := func(m *ast.Modifier) bool { return m.Kind == directives.ModMapType && m.Word != "delete" }
	if len(c.Modifiers) > 1 && slices.ContainsFunc(c.Modifiers, isOtherType) {
		for _, m := range c.Modifiers {
			if m.Word == "delete" {
				m.Kind = directives.ModDelete
			}
		}
	}
}

// modifiers reads the modifiers of owner, which is a clause or a modifier.
func (r *reader) modifiers(owner string, usage directives.Usage, ts run) []*ast.Modifier {
	if len(ts) == 1 && ts[0].Text != "," { // as most are
		return append(r.modifierList(1), r.modifier(owner, usage, ts, true))
	}
	list := r.modifierList(r.count(ts, ','))
	for more := true; more; {
		var piece run
		piece, ts, more = r.cut(ts, ',')
		list = append(list, r.modifier(owner, usage, piece, !more))
	}
	return list
}

// modifier reads one modifier. A word is tried first, then a directive's name, then a bare argument; but where
// an operator comes last, the last modifier is that, whatever its name.
func (r *reader) modifier(owner string, usage directives.Usage, ts run, last bool) *ast.Modifier {
	m := r.modifierNodes.next()
	m.Span = ts.span()
	if last && takesOperator(usage) && (len(ts) < 3 || !ts.isCall()) {
		m.Kind, m.Args = directives.ModOperator, r.one(r.operator(ts))
		return m
	}
	if ts.isCall() && !r.namesVariable(usage, ts) && r.wordModifier(m, usage, ts) {
		return m
	}
	bare := bareModifier(usage)
	if ts.isCall() && r.namesVariable(usage, ts) {
		m.Kind, m.Args = bare, r.one(r.expr(ts))
		return m
	}
	if name, _, rest := r.categorize(ts); !name.IsZero() && !name.IsEnd() && len(rest) == 0 && (bare == 0 || r.d.Name.Contains(name)) {
		m.Kind, m.Args = directives.ModDirectiveName, r.one(&ast.DirectiveName{Span: m.Span, Name: name})
		return m
	}
	switch {
	case bare == directives.ModOperator && len(ts) == 1 && !ts.isName():
		m.Kind, m.Args = bare, r.one(r.operator(ts))
	case bare != 0 && bare != directives.ModOperator:
		m.Kind, m.Args = bare, r.one(r.expr(ts))
	case !ts.startsWithName():
		m.Args = r.one(r.bad(ts, "a modifier", ts))
	case !ts.isCall() && r.knowsModifier(usage, &ts[0]):
		_, _, rest := ts.call()
		m.Args = r.one(r.bad(ts, "`,` or `:`", rest))
	default:
		m.Args = r.one(r.unknown(ts, unknownWord{codes.UnknownModifier, "a modifier of " + quote(owner), r.modifierWords(usage), true}))
	}
	return m
}

// namesVariable reports whether "word" or "word(arguments)", where a modifier or an expression may stand, is the
// expression. For that the program must declare the word, and OpenMP must not claim it there.
func (r *reader) namesVariable(usage directives.Usage, ts run) bool {
	if r.stmt == nil {
		return false
	}
	if bare := bareModifier(usage); bare == 0 || bare == directives.ModOperator || r.stmt.DeclOf(&host.Expr{Kind: host.NameExpr, Name: ts[0].Text, Tokens: ts[:1].kept()}) == nil {
		return false
	}
	kind, word := r.findModifier(usage, &ts[0], len(ts) > 1)
	added := usage.ModifierHistory(kind).Added
	switch kind {
	case 0, directives.ModDims: // code that is older than dims and the directive-name modifiers keeps its meaning
		return true
	case directives.ModLinear:
		if r.std == 0 {
			return word.String() != "val" && (r.lang == source.C || !r.d.Name.Is(directives.DeclareSimd))
		}
		added = directives.V5_2 // which moved it after the list
	}
	return r.std != 0 && r.std < added
}

// bareModifier returns the modifier that is an expression or an operator with no word before it, or zero.
func bareModifier(usage directives.Usage) directives.ModifierKind {
	for use := range usage.Modifiers() {
		if use.Kind.Bare() && use.Kind != directives.ModDirectiveName {
			return use.Kind
		}
	}
	return 0
}

func takesOperator(usage directives.Usage) bool {
	for use := range usage.Modifiers() {
		if use.Kind == directives.ModOperator {
			return true
		}
	}
	return false
}

// findModifier returns the modifier that starts with a word. If a bare expression may stand there too, the word
// must come with or without parentheses as the modifier does, since it may be a variable's name.
func (r *reader) findModifier(usage directives.Usage, t *source.Token, parens bool) (directives.ModifierKind, directives.Word) {
	for use := range usage.Modifiers() {
		for w := range use.Kind.Words() {
			if !r.is(t, w.String()) || use.Kind.Bare() {
				continue
			}
			if shape, _ := use.Kind.Usage().Argument(); parens == (shape != directives.ShapeNone) {
				return use.Kind, w
			}
			if bare := bareModifier(usage); bare == 0 || bare == directives.ModOperator {
				return use.Kind, w
			}
		}
	}
	return 0, directives.Word{}
}

func (r *reader) knowsModifier(usage directives.Usage, t *source.Token) bool {
	kind, _ := r.findModifier(usage, t, false)
	return kind != 0
}

// wordModifier reads "word" or "word(arguments)" into m, if the word starts one of the modifiers.
func (r *reader) wordModifier(m *ast.Modifier, usage directives.Usage, ts run) bool {
	kind, word := r.findModifier(usage, &ts[0], len(ts) > 1)
	if kind == 0 {
		return false
	}
	m.Kind, m.Word = kind, word.String()
	if !word.In(r.lang) {
		r.wrongLanguage(ts[0].Span, quote(m.Word))
	}
	own := kind.Usage()
	shape, optional := own.Argument()
	if kind == directives.ModAdjustOp && m.Word != "need_device_ptr" { // only that one has a fallback
		shape = directives.ShapeNone
	}
	switch {
	case len(ts) == 1:
		if shape != directives.ShapeNone && !optional {
			r.expected("`(` after "+quote(m.Word), ts.end())
		}
	case shape == directives.ShapeNone:
		r.errorf(codes.Syntax, ts[1:].span(), "`%s` takes no argument", m.Word)
		m.Args = r.one(badNode(ts[2 : len(ts)-1]))
	case shape == directives.ShapeModifiers:
		list := r.modifiers(m.Word, own, ts[2:len(ts)-1])
		r.checkModifiers(m.Word, m.Span, own, list)
		m.Args = nodes(list)
	case kind == directives.ModMapper && r.lang == source.CPP:
		m.Args = r.one(r.qualifiedIdentifier(ts[2 : len(ts)-1]))
	default:
		m.Args = r.args(shape, own, ts[2:len(ts)-1])
	}
	return true
}

func nodes[T ast.Node](list []T) []ast.Node {
	out := make([]ast.Node, len(list))
	for i, n := range list {
		out[i] = n
	}
	return out
}

// modifierWords yields the words that can start a modifier.
func (r *reader) modifierWords(usage directives.Usage) iter.Seq[string] {
	var words []string
	for use := range usage.Modifiers() {
		switch {
		case use.Kind == directives.ModDirectiveName:
			for _, k := range r.d.Name.Leaves() {
				words = append(words, directives.NameOf(r.lang, k).String())
			}
		case !use.Kind.Bare():
			words = slices.AppendSeq(words, names(use.Kind.Words(), r.lang))
		}
	}
	return slices.Values(words)
}

// checkModifiers reports the modifiers of owner that are repeated, out of place or missing.
func (r *reader) checkModifiers(owner string, span source.Span, usage directives.Usage, list []*ast.Modifier) {
	if len(list) > 1 {
		r.checkPlaces(owner, list)
	}
	if kind := missingModifier(usage, list); kind != 0 {
		wanted := oneOf(names(kind.Words(), r.lang))
		if kind.Bare() {
			wanted = "an operator and `:` before its list"
		}
		r.errorf(codes.InvalidModifier, span, "`%s` needs %s", owner, wanted)
	}
}

func (r *reader) checkPlaces(owner string, list []*ast.Modifier) {
	var buffer [4]*ast.Modifier
	seen := buffer[:0]
	for i, m := range list {
		place := m.Kind.Place()
		if m.Kind == 0 || place == directives.Repeated {
			continue
		}
		same := slices.IndexFunc(seen, func(o *ast.Modifier) bool {
			return o.Kind == m.Kind && (place != directives.OnceEach || o.Word == m.Word)
		})
		switch {
		case same >= 0 && m.Word != "" && m.Word == seen[same].Word:
			r.again(codes.InvalidModifier, m.Span, seen[same].Span, "`%s` appears twice in `%s`", m.Word, owner)
			continue
		case same >= 0:
			r.again(codes.InvalidModifier, m.Span, seen[same].Span, "`%s` takes only one %s", owner, m.Kind)
			continue
		case place == directives.Last && i < len(list)-1:
			r.errorf(codes.InvalidModifier, m.Span, "the %s must be the last modifier of `%s`", m.Kind, owner)
			return
		case place == directives.Alone && slices.ContainsFunc(list, func(o *ast.Modifier) bool { return clashes(m, o) }):
			r.errorf(codes.InvalidModifier, m.Span, "a bare %s cannot stand with other modifiers of `%s`", m.Kind, owner)
		}
		seen = append(seen, m)
	}
}

// clashes reports whether a modifier that must be alone cannot stand with another.
func clashes(alone, other *ast.Modifier) bool {
	return other.Kind != 0 && other.Kind != alone.Kind && other.Kind != directives.ModDirectiveName
}

// missingModifier returns a required modifier that the list lacks. One that could not be read may be that one.
func missingModifier(usage directives.Usage, list []*ast.Modifier) directives.ModifierKind {
	for use := range usage.Modifiers() {
		if use.Required && !slices.ContainsFunc(list, func(m *ast.Modifier) bool { return m.Kind == use.Kind || m.Kind == 0 }) {
			return use.Kind
		}
	}
	return 0
}

// checkDirectiveName reports a directive-name modifier that names no constituent which takes the clause.
func (r *reader) checkDirectiveName(c *ast.Clause, m *ast.Modifier) {
	switch name, own := c.DirectiveName(), r.d.Name; {
	case own.Is(directives.TargetData) && slices.ContainsFunc(targetDataParts, name.Is) && name.Allows(c.Kind):
	case !own.Contains(name):
		r.errorf(codes.InvalidModifier, m.Span, "`%s` is not a part of `%s`", name, own)
	case !name.Allows(c.Kind):
		r.errorf(codes.InvalidModifier, m.Span, "`%s` does not take `%s`", name, c.Kind)
	}
}

// targetDataParts are the directives that target data is a composite of (OpenMP 6.0, 15.7).
var targetDataParts = []directives.Kind{directives.TargetEnterData, directives.Task, directives.TargetExitData}
