package cskim

import (
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/scan"
)

// place is where a declaration may stand. It decides what looks like one.
type place uint8

const (
	asStatement place = iota
	asCondition       // of an if, while or switch
	asRange           // before the colon of a range-based for
	asParameter
)

// specifiers is what the words before a declaration's declarators say.
type specifiers struct {
	end     int // the index after them
	typ     host.Type
	attrs   host.Attrs
	named   host.Attrs // those that come with a typedef
	typed   bool       // a type was given
	sure    bool       // a keyword or a known type shows that this is a declaration
	typedef bool
	friend  bool
}

// specifierAttrs gives the attributes that keywords stand for.
var specifierAttrs = [...]host.Attrs{
	scan.KwStatic: host.Static, scan.KwExtern: host.Extern | host.Static, scan.KwThreadLocal: host.ThreadLocal | host.Static,
	scan.KwConstexpr: host.Constexpr, scan.KwConst: host.Const, scan.KwVolatile: host.Volatile,
}

// specifiers reads the specifiers that the tokens start with.
func (p *parser) specifiers(ts tokens, place place) (spec specifiers) {
	for i := 0; ; spec.end = i {
		switch c := ts.code(i); {
		case c == cKeyword && ts[i].word.IsSpecifier():
			i = spec.keyword(ts, i)
		case c == cLiteral && ts.word(i-1) == scan.KwExtern:
			i++
		case c == cName || c == cScope:
			if i = p.specifierName(&spec, ts, i, place); i == spec.end {
				return spec
			}
		default:
			return spec
		}
	}
}

// keyword reads the specifier that starts with the keyword at i, and returns the index after it.
func (spec *specifiers) keyword(ts tokens, i int) int {
	word, text := ts[i].word, ts[i].text
	spec.sure = spec.sure || text != "__extension__"
	i++
	switch word {
	case scan.KwTypedef:
		spec.typedef = true
	case scan.KwFriend:
		spec.friend = true
	case scan.KwTypename:
		return i
	case scan.KwClass, scan.KwEnum:
		spec.typ, spec.typed, spec.named = host.Aggregate, true, 0
		if word == scan.KwEnum {
			spec.typ = host.Integer
		}
		return ts.afterTag(i)
	case scan.KwInteger, scan.KwReal, scan.KwComplex, scan.KwBool:
		// The classes are in the order in which they win, as in "long double _Complex".
		typ := host.Integer + host.Type(word-scan.KwInteger)
		if spec.named = 0; spec.typ == host.Aggregate || typ > spec.typ {
			spec.typ = typ
		}
	default:
		if int(word) < len(specifierAttrs) {
			spec.attrs |= specifierAttrs[word]
		}
	}
	spec.typed = spec.typed || word.IsType()
	if ts.code(i) == '(' && (word == scan.KwAttribute || word == scan.KwTypeof || text == "_Atomic" || text == "_BitInt") {
		spec.typed = spec.typed || word != scan.KwAttribute
		if i = ts.after(i); ts.code(i) == cScope {
			i = ts.name(i).end
		}
	}
	return i
}

// afterTag returns the index after the name and any enumerators that follow "struct" or "enum" at i.
func (ts tokens) afterTag(i int) int {
	if ts.word(i) == scan.KwClass {
		i++
	}
	i = ts.name(ts.afterAttributes(i)).end
	if ts.code(i) == ':' {
		if brace := ts.find(i, '{'); brace < len(ts) {
			i = brace
		}
	}
	if ts.code(i) == '{' {
		return ts.after(i)
	}
	return i
}

func (ts tokens) afterAttributes(i int) int {
	for ts.word(i) == scan.KwAttribute || ts.word(i) == scan.KwAsm {
		if i++; ts.code(i) == '(' {
			i = ts.after(i)
		}
	}
	return i
}

// specifierName reads the name at i if it is a type or a macro among the specifiers, and returns the index
// after it. For the declarator's own name it returns i.
func (p *parser) specifierName(spec *specifiers, ts tokens, i int, place place) int {
	name := ts.name(i)
	if name.last < 0 || name.special {
		return i
	}
	text, end := ts[name.last].text, name.end
	switch next := ts.code(end); {
	case next == '(' && ts.startsNestedDeclarator(end):
		if spec.typed {
			return i
		}
	case next == '(':
		// A macro with arguments, as in "ALIGNED(16) float v[4]" or "VECTOR(int) v".
		after := ts.after(end)
		if ts.word(after).IsType() && (p.level == inBlock || p.mayBeMacro(text)) && !p.declaresParameter(ts, end) {
			return after
		}
		if spec.typed && ts.code(after) == cName && ts.code(end+1) == cLiteral && p.mayBeMacro(text) {
			return after
		}
		if spec.typed || ts.code(after) != cName && (ts.code(after) != '*' || p.level == inBlock && !spec.sure) ||
			!p.mayBeMacro(text) || p.isConstructor(text) {
			return i
		}
		spec.typed = true
		return after
	case next == cName, next == cKeyword:
		if spec.typed && ts.endsDeclarator(i, end) || next == cKeyword && !ts[end].word.IsSpecifier() && ts[end].word != scan.KwOperator {
			return i
		}
	case next == '*', next == '&', next == cAndAnd, next == '~':
	case spec.typed, place != asParameter && (next != cEllipsis && next != cScope):
		return i
	}
	p.namedType(spec, ts, name)
	return end
}

// endsDeclarator reports whether the name from i to end is declared, and what follows is an attribute or a
// macro that stands for one.
func (ts tokens) endsDeclarator(i, end int) bool {
	if word := ts[end].word; word != scan.NoKeyword {
		return word == scan.KwAsm || word == scan.KwAttribute && ts.code(ts.afterAttributes(end)) != cName
	}
	macro := func(name string) bool {
		return len(name) > 3 && scan.InCapitals(name) || strings.HasPrefix(name, "__attr")
	}
	if !macro(ts[end].text) || macro(ts[i].text) || ts.code(i-1) == cName && macro(ts[i-1].text) {
		return false
	}
	next := ts.code(end + 1)
	return next == cEnd || next == '=' || next == ',' || next == '(' && ts.code(end+2) == cLiteral
}

// namedType records the type that a name stands for.
func (p *parser) namedType(spec *specifiers, ts tokens, name name) {
	text := ts[name.last].text
	if text == "complex" && spec.typ == host.Real {
		spec.typ = host.Complex
		return
	}
	spec.typ, spec.named, spec.typed = host.UnknownType, 0, true
	inStd := name.last >= 2 && ts[name.last-2].text == "std"
	if d := p.types[text]; d != nil && name.last == name.start {
		spec.typ, spec.named, spec.sure = d.Type, d.Attrs, true
	} else if name.last == name.start || inStd {
		spec.typ = libraryType(text, inStd)
		spec.sure = spec.sure || spec.typ != host.UnknownType
	}
}

// libraryType returns the class of a type of the standard libraries.
func libraryType(name string, inStd bool) host.Type {
	if stem, ok := strings.CutSuffix(name, "_t"); ok {
		switch strings.TrimRight(strings.TrimPrefix(stem, "u"), "0123456789") {
		case "size", "ssize", "ptrdiff", "off", "wchar", "int", "intptr", "intmax", "int_fast", "int_least":
			return host.Integer
		}
	}
	if inStd {
		switch name {
		case "complex":
			return host.Complex
		case "vector", "string", "array", "map", "set", "unordered_map", "unordered_set", "list", "deque", "pair", "tuple":
			return host.Aggregate
		}
	}
	return host.UnknownType
}

// startsDeclaration reports whether the tokens are a declaration, and returns its specifiers.
func (p *parser) startsDeclaration(ts tokens, place place) (specifiers, bool) {
	if c := ts.code(0); c != cName && c != cKeyword && c != cScope && c != '~' {
		return specifiers{}, false
	}
	if second := ts.code(1); ts[0].code == cName && p.level == inBlock && place != asParameter &&
		(second == '=' || second == cSign || second == '[' || second == '.' || second == cArrow) {
		return specifiers{}, false
	}
	spec := p.specifiers(ts, place)
	if place == asParameter {
		return spec, spec.typed
	}
	if spec.end == 0 {
		if p.level == inBlock {
			return spec, false
		}
		d := p.declarator(ts, 0)
		return spec, d.isFunction() && (p.level == inClass || ts.code(d.end) == '=' && ts.word(d.end+1) != scan.NoKeyword)
	}
	// "int(x) + 1" and "T{x}.f()" are expressions.
	first := ts.code(spec.end)
	if place == asStatement && (first == cName || first == cEnd && spec.sure) && spec.typed {
		return spec, true
	}
	d := p.declarator(ts, spec.end)
	if d.name.end == 0 && !d.binds || !spec.typed && !spec.sure {
		return spec, p.level != inBlock && spec.sure
	}
	switch next := ts.code(d.end); {
	case place == asCondition:
		return spec, next == '=' || next == '{'
	case place == asRange:
		return spec, next == ':'
	case spec.sure || p.level != inBlock:
		return spec, true
	case first == cAndAnd || d.isFunction():
		return spec, next == '=' || first == '*' && next == cEnd
	default:
		return spec, next == cEnd || next == '=' || next == ',' || next == '{'
	}
}

// declarators declares the names that follow the specifiers.
func (p *parser) declarators(s *host.Stmt, ts tokens, spec specifiers, place place) {
	p.enumeration(s, ts[:spec.end])
	for i := spec.end; i < len(ts); i++ {
		d := p.declarator(ts, i)
		if i = ts.nextItem(d.end); place == asRange {
			i = len(ts)
		}
		switch {
		case d.binds:
			for _, t := range ts.inside(d.name.start) {
				if t.code == cName {
					p.declare(s, host.Variable, t.text, t.span).Attrs = d.attrs
				}
			}
		case d.name.end > 0 && !spec.friend && (d.name.last == d.name.start || d.name.special || d.isFunction()):
			p.declareOne(s, ts[:i], &spec, &d, place)
		}
	}
}

func (p *parser) declareOne(s *host.Stmt, ts tokens, spec *specifiers, d *declarator, place place) {
	kind, init := host.Variable, ts[min(d.end, len(ts)):]
	switch {
	case spec.typedef:
		kind = host.TypeName
	case d.isFunction() && p.areParameters(ts.inside(d.params)):
		kind = host.FuncName
	case p.level == inClass:
		kind = host.Member
	}
	text, span := ts.spell(d.name)
	decl := p.declare(s, kind, text, span)
	decl.Type, decl.Attrs = spec.typ, d.attributes(spec, place)
	if kind == host.Variable && p.level == inNamespace {
		decl.Attrs |= host.Static
	}
	switch {
	case kind == host.TypeName:
		if d.isFunction() {
			decl.Type = host.UnknownType
		}
		p.knowType(decl)
	case kind == host.FuncName:
	case d.isFunction():
		decl.Init = ts.inside(d.params).span()
	case init.code(0) == '=':
		decl.Init = init[1:].span()
	case init.code(0) == '{':
		decl.Init = init.inside(0).span()
	}
}

// areParameters tells the brackets of a function's declaration from those of a variable's initializer.
func (p *parser) areParameters(ts tokens) bool {
	if len(ts) == 0 || !p.cpp || p.level == inClass || ts.code(0) == cEllipsis {
		return true
	}
	first := ts[:ts.nextItem(0)]
	spec := p.specifiers(first, asParameter)
	switch next := first.code(spec.end); {
	case !spec.typed, next == '(' && !first.startsNestedDeclarator(spec.end), next == '{':
		return false
	case spec.sure, next == cName:
		return true
	case p.level == inBlock:
		return false
	default:
		return next == cEnd || next == '*' || next == '&' || next == cAndAnd || next == '['
	}
}

// enumeration declares the enumerators, and their type, that the specifiers hold.
func (p *parser) enumeration(s *host.Stmt, ts tokens) {
	i := 0
	for i < len(ts) && ts[i].word != scan.KwEnum {
		i++
	}
	brace := ts.find(i, '{')
	if brace == len(ts) {
		return
	}
	scoped := ts.word(i+1) == scan.KwClass
	if i++; scoped {
		i++
	}
	if i = ts.afterAttributes(i); ts.code(i) == cName {
		tag := p.declareTag(s, &ts[i], host.Integer)
		if scoped {
			s.Kind, s.Name = host.Unit, tag.Name
			p.enterScope(s, localScope)
		}
	}
	var previous *host.Decl
	list := ts.inside(brace)
	for i := 0; i < len(list); i++ {
		item := list[i:list.nextItem(i)]
		if i += len(item); item.code(0) != cName {
			continue
		}
		d := p.declare(s, host.Enumerator, item[0].text, item[0].span)
		d.Type, d.Attrs, d.Previous, previous = host.Integer, host.Const|host.Constexpr, previous, d
		if value := item.find(0, '='); value < len(item) {
			d.Init = item[value+1:].span()
		} else if len(item) > 1 { // a macro, which may stand for many
			s.Partial = true
		}
	}
}

// declareTag declares the name of a class or an enumeration. In C it is no name of its own.
func (p *parser) declareTag(s *host.Stmt, name *token, typ host.Type) *host.Decl {
	if !p.cpp {
		return &host.Decl{Name: name.text}
	}
	d := p.declare(s, host.TypeName, name.text, name.span)
	d.Type = typ
	p.knowType(d)
	return d
}

// using reads a using-directive, an alias or a using-declaration.
func (p *parser) using(s *host.Stmt, ts tokens) {
	switch {
	case ts.word(1) == scan.KwNamespace || ts.word(1) == scan.KwEnum:
		name := ts.name(2)
		text, _ := ts.spell(name)
		if qualifier := ts.qualifier(name); qualifier != "" {
			text = qualifier + "::" + text
		}
		if used := p.unitNamed(text); used != nil && len(p.scope.Used) < maxGuess {
			p.scope.Used = append(p.scope.Used, used)
		} else {
			p.scope.Open = true
		}
	case ts.code(1) == cName && ts.code(2) == '=':
		spec := p.specifiers(ts[3:], asParameter)
		d := p.declarator(ts[3:], spec.end)
		decl := p.declare(s, host.TypeName, ts[1].text, ts[1].span)
		if !d.isFunction() {
			decl.Type, decl.Attrs = spec.typ, d.attributes(&spec, asStatement)
		}
		p.knowType(decl)
	default:
		for i := range ts {
			if ts[i].code == cName && (i+1 == len(ts) || ts[i+1].code == ',') {
				p.declare(s, host.Imported, ts[i].text, ts[i].span)
			}
		}
	}
}
