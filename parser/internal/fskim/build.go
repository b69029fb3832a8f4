package fskim

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// builder makes the tree.
type builder struct {
	*skimmer
	*whole
	stack []frame // the file, or the scope that includes it, and then the open constructs
	// noMainBefore is an index of the items up to which no main program without a program statement starts.
	noMainBefore int
	refused      bool // the nest is too deep, and nothing more is read
	hasCode      bool // an executable statement outside the file's units was left out

	// For an included file, these are the condition of its line and the files on the way to it, with itself.
	under *host.Cond
	open  []*includedText
}

// whole is what the builder of a file shares with those of the files that it includes.
type whole struct {
	modules         map[string][]*scope // by [scope.moduleKey]
	scopes          []*scope            // of program units, hosts first
	seesModules     bool                // those of other files
	includedItems   int
	includesRefused bool // since those were more than maxIncluded
}

// frame is an open construct.
type frame struct {
	stmt      *host.Stmt // nil for the file
	body      *host.Stmt // what takes the next statement: stmt itself, or its last Branch
	construct construct
	ends      string // the label at which a do loop ends
	scope     *scope
}

func (s *skimmer) build(items []*item) *builder {
	b := &builder{skimmer: s, whole: &whole{modules: map[string][]*scope{}}}
	if s.opts.OnlyOpenMP && s.file.ImportsNoVariants && !slices.ContainsFunc(items, func(it *item) bool { return it.kind == directive }) {
		s.opts.Library = nil
	}
	b.seesModules = s.opts.Library != nil && isBelow(s.opts.Path, s.opts.Config.Root)
	b.stack = []frame{{scope: &scope{Scope: s.file.Scope, nodes: s.nodes, implicit: noImplicitTypes(), deferred: s.declarationsOnly}}}
	b.addAll(items)
	b.top().scope.link()
	for _, scope := range b.scopes {
		if !s.declarationsOnly && scope.File == s.file && (!s.opts.OnlyOpenMP || holdsDirective(scope.Stmt)) {
			b.declareUsed(scope)
		}
	}
	return b
}

// isBelow reports whether a file belongs to the project at a root, as one with no path does.
func isBelow(path, root string) bool {
	return root != "" && (path == "" || root == "." || strings.HasPrefix(path, root+"/"))
}

func (b *builder) addAll(items []*item) {
	items = slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return it.kind > hidden || b.isBlank(b.skimmer, it, b.open) })
	for i, it := range items {
		if b.refused || b.cancelled() {
			break
		}
		if b.top().scope.outer == nil && len(b.stack) == 1 && i >= b.noMainBefore && b.startsMain(items, i) {
			b.openMain(it)
		}
		b.item(it)
	}
	for len(b.stack) > 1 {
		b.top().stmt.Partial = true
		b.top().scope.concealed = true
		b.pop()
	}
}

func holdsDirective(unit *host.Stmt) bool {
	for s := range unit.Body.All() {
		if s.Kind == host.Directive {
			return true
		}
	}
	return false
}

func (b *builder) top() *frame { return &b.stack[len(b.stack)-1] }

func (b *builder) item(it *item) {
	switch it.kind {
	case directive:
		for _, r := range it.readings {
			r.pragma.Span = it.span
			s := b.add(host.Directive, it)
			s.Head, s.Cond, s.Pragma = it.span, b.under.And(r.cond), &r.pragma
		}
	case hidden:
		b.include(it)
	default:
		if it.blind {
			b.top().scope.unit().blind = true
		}
		if it.label.Text == "" {
			b.statement(it)
			return
		}
		label := b.add(host.Label, &item{span: it.label.Span, cond: it.cond, tokens: scan.Run{it.label}})
		label.Name = scan.LabelName(it.label.Text)
		depth := len(b.stack)
		if len(it.tokens) > 0 && (it.form.words != "end do" || b.top().ends != label.Name) {
			b.statement(it)
		}
		b.endLoops(it, label.Name, depth)
	}
}

// endLoops closes the loops that end at a statement's label. depth is that of the stack before the statement.
func (b *builder) endLoops(it *item, label string, depth int) {
	for len(b.stack) <= depth && b.top().ends == label {
		b.close(it)
	}
}

// add appends a statement to the innermost body.
func (b *builder) add(kind host.Kind, it *item) *host.Stmt {
	top, s := b.top(), b.nodes.stmts.New(b.nodes.arena)
	s.Kind, s.Span, s.Cond, s.Parent, s.Scope = kind, it.span, b.under.And(it.cond), top.body, top.scope.Scope
	if it.kind == statement {
		s.Partial, s.Name = it.partial || it.varies || it.loose, it.name.Text
		s.Head = source.SpanOf(it.tokens)
		if side.Of(s).Joined = it.tokens; b.declarationsOnly && len(b.open) == 0 { // the items of an included file stay
			side.Of(s).Joined = b.nodes.tokens.Clone(b.nodes.arena, it.tokens)
		}
	}
	if top.body == nil {
		b.file.Stmts = append(b.file.Stmts, s)
	} else {
		top.body.Body = b.nodes.lists.Append(b.nodes.arena, top.body.Body, s)
		top.body.Span = top.body.Span.Union(s.Span)
	}
	return s
}

// opaque adds a statement that may stand for anything, declarations too.
func (b *builder) opaque(it *item) {
	b.add(host.Opaque, it)
	// Text that starts with a string is there to stop the compiler, and is no macro.
	isMessage := len(it.tokens) > 0 && it.tokens[0].Kind == source.String
	if scope := b.top().scope; scope.outer != nil && (it.kind == hidden || !scope.executing && !isMessage) {
		scope.conceal()
	}
}

func (b *builder) statement(it *item) {
	b.noteConstructName(it)
	f := it.form
	switch {
	case it.dropped:
		b.dropped(it)
	case f.role == closes:
		if b.reach(it) {
			b.close(it)
		}
	case f.role == divides:
		if b.reach(it) {
			b.branch(it)
		}
	case f.role == opens && f.construct >= program:
		b.openUnit(it)
	case f.words == "include" && isRuntimeHeader(it.args()[0].Text):
		b.add(host.Declaration, it)
		b.top().scope.unit().intrinsicModules = true
	case f.kind == host.Opaque:
		b.include(it)
	case b.top().scope.deferred && b.top().scope.declaresOnlyLocals(it):
	case f.kind == host.Declaration:
		b.declaration(it, b.add(host.Declaration, it))
	case f == assignmentForm && b.top().scope.isStatementFunction(it.tokens):
		b.top().scope.declare(it.tokens[0], b.add(host.Declaration, it)).Kind = host.FuncName
	case b.declarationsOnly:
		b.top().scope.executing, b.hasCode = true, b.hasCode || len(b.stack) == 1
		if b.top().scope.isModule() && f.kind != host.Contains { // something was misread, and lines were passed over
			b.top().scope.conceal()
		}
	default:
		b.top().scope.executing = true
		b.executable(it)
	}
}

// noteConstructName records the name of a construct that starts or ends a statement, if one does.
func (b *builder) noteConstructName(it *item) {
	f, name := it.form, it.name
	continuesConstruct := (f.role == divides || f.role == closes) && f.construct < program || f.words == "else where"
	if continuesConstruct || f.kind == host.Break || f.kind == host.Continue {
		tokens := it.tokens
		_, i := tokens.Group(it.rest)
		if f.words == "else if" {
			s := b.splitter()
			tokens, i, _ = s.take(slices.Clone(tokens[i:]), 0, "then")
		}
		if tokens.IsName(i) {
			name = tokens[i]
		}
	}
	if owner := b.top().scope.Func; owner != nil && name.Text != "" {
		owner.ConstructNames = append(owner.ConstructNames, host.ConstructName{Token: name, Defines: it.name.Text != ""})
	}
}

// dropped adds one end of a construct from an #if arm that is not followed.
func (b *builder) dropped(it *item) {
	s := b.add(host.Opaque, it)
	s.Partial = true
	if it.form == procedureHead && b.top().construct == program {
		b.top().scope.dummies(it.args().From(1), s)
	}
}

func (b *builder) executable(it *item) {
	f := it.form
	switch {
	case f == logicalIf, f == oneLineWhere, f == oneLineForall:
		b.oneLine(it)
	case f.role == opens:
		b.openConstruct(it)
	default:
		s := b.add(f.kind, it)
		if (f.kind == host.Break || f.kind == host.Continue) && it.args().IsName(0) {
			s.Name = it.args()[0].Text
		}
	}
}

// oneLine adds an if, where or forall that has its one statement on the same line.
func (b *builder) oneLine(it *item) {
	end := it.tokens.Skip(it.rest)
	inner := *it
	inner.tokens, inner.rest, inner.name = it.tokens[end:], 0, source.Token{}
	inner.span = source.SpanOf(inner.tokens)
	c := classifier{splitter: b.splitter()}
	if c.find(&inner); inner.role() != plain || inner.form == logicalIf || inner.form.kind == host.Declaration ||
		it.form != logicalIf && inner.form != assignmentForm {
		inner.form = unknownForm
	}
	it.tokens = it.tokens[:end:end]
	if !b.openConstruct(it) {
		return
	}
	if len(inner.tokens) > 0 {
		b.statement(&inner)
	}
	b.pop()
}

// openConstruct starts an executable construct, and reports whether the nest has room for it.
func (b *builder) openConstruct(it *item) bool {
	kind, args := it.form.kind, it.args()
	switch {
	case kind == host.For && args.Is(0, "concurrent") && args.Is(1, "("):
		kind, args = host.Concurrent, args[1:]
	case kind == host.For && len(args) > 0 && !args.Is(1, "=") && !args.Is(0, "while"):
		kind = host.Opaque // a macro is the loop's control
	case kind == host.For && !args.Is(1, "="):
		kind = host.While
	}
	s := b.add(kind, it)
	if !b.push(s, it) {
		return false
	}
	inside, _ := args.Group(0)
	switch {
	case kind == host.If:
		s.Head = source.Span{}
		side.Of(s).Joined = nil
		b.branch(it)
	case kind == host.Block:
		b.enter(s).executing = false
	case kind == host.Concurrent, it.form.construct == forallConstruct:
		s.Scope = b.enter(s).Scope
		b.top().scope.indices(inside, args.From(args.Skip(0)), s)
	case it.form.construct == associateConstruct, kind == host.Switch && inside.Is(1, "=>"):
		b.enter(s).associations(inside, s)
	}
	return true
}

func (b *builder) push(s *host.Stmt, it *item) bool {
	if b.refused = len(b.stack) > limit.Statements; b.refused {
		s.Partial = true
		b.report(source.Error, limit.Code, it.span, "statements are nested more than %d deep; the rest of the file is not read", limit.Statements)
		return false
	}
	b.stack = append(b.stack, frame{stmt: s, body: s, construct: it.form.construct, ends: it.ends, scope: b.top().scope})
	return true
}

// enter gives the innermost construct a scope of its own.
func (b *builder) enter(s *host.Stmt) *scope {
	top := b.top()
	top.scope = top.scope.inner(s)
	return top.scope
}

// branch starts the next part of an if or a select construct.
func (b *builder) branch(it *item) {
	top := b.top()
	top.stmt.Span = top.stmt.Span.Union(top.body.Span)
	top.body = top.stmt
	top.body = b.add(host.Branch, it)
	top.body.Name = ""
	if it.form.words == "else" {
		top.body.Head = source.Span{}
		side.Of(top.body).Joined = nil
	}
	if it.form.role == divides && it.cond != top.stmt.Cond {
		top.stmt.Partial = true
	}
}

// reach closes what is open inside the construct that a statement divides or closes, and reports whether there
// is such a construct. If not, the statement is added as Opaque.
func (b *builder) reach(it *item) bool {
	want := it.form.construct
	for i, f := range slices.Backward(b.stack) {
		if f.construct == want && i > 0 {
			for len(b.stack) > i+1 {
				b.top().stmt.Partial, f.stmt.Partial = true, true
				b.pop()
			}
			return true
		}
		if f.construct == program {
			break
		}
	}
	if b.dropped(it); len(b.stack) > 1 {
		b.top().stmt.Partial = true
	}
	return false
}

// close ends the innermost construct with the given statement.
func (b *builder) close(it *item) {
	s := b.top().stmt
	s.Span = s.Span.Union(it.span)
	s.Partial = s.Partial || it.loose
	b.pop()
}

func (b *builder) pop() {
	done := *b.top()
	b.stack = b.stack[:len(b.stack)-1]
	s := done.stmt
	s.Span = s.Span.Union(done.body.Span)
	if s.Parent != nil {
		s.Parent.Span = s.Parent.Span.Union(s.Span)
	}
	if s.Kind == host.If || s.Kind == host.Switch {
		for _, branch := range s.Body {
			branch.Partial = branch.Partial || s.Partial
		}
	}
	if done.scope.Stmt == s {
		done.scope.finish()
		if key := done.scope.moduleKey; key != "" {
			b.modules[key] = append(b.modules[key], done.scope)
		}
	}
}
