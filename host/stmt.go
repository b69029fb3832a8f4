package host

import (
	"iter"
	"slices"
	"sync/atomic"

	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// Kind says what sort of statement a [Stmt] is, and so what its Body holds.
type Kind uint8

// The kinds of statement.
const (
	// Opaque is text whose shape cannot be seen: an unknown macro, perhaps with a block as its Body, a Fortran
	// include line, or a piece of a statement that an #if arm cuts. It may stand for anything.
	Opaque Kind = iota
	// Directive is one reading of an OpenMP directive. Further readings follow it, with the same span.
	Directive
	// Label is a C label, a case label or a Fortran statement label; the labelled statement comes next.
	// Name is the label (a Fortran one without leading zeros), or "case" or "default".
	Label
	// Simple is an expression, an assignment, a call or any other executable statement with no parts. Its Body
	// holds the lambdas and statement expressions within it.
	Simple
	Empty       // a lone semicolon, or Fortran's continue
	Declaration // also any other statement of a Fortran specification part; Body is as for Simple
	Block       // braces, or Fortran's block construct
	If          // Body holds one Branch for the "if", for each "else if" and for the "else"
	Branch      // a part of an If, a Try or a Fortran Switch; Head is empty for "else" and "try"
	Switch      // in C its Body is its statement; Fortran's select constructs have a Branch for each case
	For         // C's for with three parts, or Fortran's do with a counter
	RangeFor    // C++'s range-based for
	Concurrent  // Fortran's do concurrent
	While       // also C's do-while, and Fortran's do with no control
	Try         // Body holds one Branch for the "try" and for each "catch"
	Construct   // Fortran's associate, where, forall, critical and change team; Name is the construct's name
	Return      // also co_return
	Goto        // in any form; see [Stmt.Targets]
	Break       // also Fortran's exit; Name is the construct that it names
	Continue    // Fortran's cycle too; Name is the construct that it names
	Throw
	Stop     // Fortran's stop and error stop
	Function // the definition of Func; in C, Body holds the statements between its braces
	// Unit is a namespace, class or extern "C" body, or a Fortran module, submodule, block data, derived type,
	// interface block or interface body. Name is its name, and Body holds its members.
	Unit
	Contains // Fortran's contains
)

// Stmt is a statement, a declaration or a directive. The parser makes them; the zero Stmt is an empty [Opaque] one.
type Stmt struct {
	Kind Kind
	// Partial says that the shape is in doubt, since #if arms, macros or the end of the file cut through the
	// statement. Nothing should be called an error for what its Body lacks or holds.
	Partial bool
	Span    source.Span // all of it, with its body, and with any construct name and closing statement
	// Head is its own text, apart from nested statements: all of a simple statement but for a C semicolon,
	// or the opening, such as "for (...)", "if (...)" or "do i = 1, n".
	Head source.Span
	// Name is a label, or the name of a Fortran construct or of a Unit; see each [Kind].
	Name   string
	Parent *Stmt
	// Body holds the nested statements. Braces make a Block, so the body of a C loop is one statement, after
	// any directives, labels and statements of other #if arms.
	Body   Stmts
	Cond   *Cond          // the whole #if condition under which it is compiled; nil if always
	Scope  *Scope         // where names in Head are looked up; never nil in a parsed file
	Decls  []*Decl        // what Head declares
	Pragma *source.Pragma // for a Directive

	stmtSlot
	expr atomic.Pointer[Expr]
}

// stmtParts is what a statement holds for the module's own use.
type stmtParts struct {
	Joined []source.Token        // the tokens of Head, where its text alone does not give them
	Uses   atomic.Pointer[[]Use] // as package sharing keeps them, once it has asked
}

type stmtSlot = side.Slot[stmtParts]

func (s *Stmt) joined() []source.Token { return side.In(&s.stmtSlot).Joined }

// Verbatim reports whether the text of Head is just its tokens, with blanks and comments. It is not where a
// macro was expanded or preprocessor lines intervene, nor in Fortran, whose lines may be continued.
func (s *Stmt) Verbatim() bool { return s.joined() == nil }

// Lang returns the statement's language.
func (s *Stmt) Lang() source.Lang { return s.Scope.source().Lang() }

// Func returns the function that holds the statement, or that it defines; nil if there is none.
func (s *Stmt) Func() *Func {
	if s.Scope == nil {
		return nil
	}
	return s.Scope.Func
}

// Tokens returns the tokens of the statement's Head. Do not change them.
func (s *Stmt) Tokens() []source.Token {
	if !s.Verbatim() || s.Head.Len() == 0 {
		return s.joined()
	}
	var buffer [64]source.Token
	return append([]source.Token(nil), s.appendWritten(buffer[:0])...)
}

// appendWritten appends the tokens of Head as its text gives them.
func (s *Stmt) appendWritten(tokens []source.Token) []source.Token {
	file := s.Scope.source()
	return scan.Tokens(tokens, file.Slice(s.Head), s.Head.Start, file.Lang())
}

// Targets returns the labels that the statement may jump to: those of a goto in any form and, in Fortran,
// of an arithmetic if, an alternate return, or "err=", "end=" and "eor=".
func (s *Stmt) Targets() []source.Token {
	if !s.Lang().IsFortran() {
		if tokens := s.Tokens(); s.Kind == Goto && len(tokens) == 2 {
			return tokens[1:]
		}
		return nil
	}
	if s.Kind != Goto && s.Kind != Simple {
		return nil
	}
	var labels []source.Token
	e := s.Expr()
	if s.Kind == Goto {
		e = e.X
	}
	for item := range e.Operands() {
		if e.Kind == ActionExpr && item.Kind == KeywordExpr && slices.Contains([]string{"err", "end", "eor"}, s.Lang().Fold(item.Name)) {
			item = item.X
		} else if isReturn := e.Kind == CallExpr && len(item.Tokens) == 2; s.Kind != Goto && !isReturn {
			continue
		}
		if last := len(item.Tokens) - 1; item.Kind == LiteralExpr && scan.Run(item.Tokens).IsLabel(last) {
			label := item.Tokens[last]
			label.Text = scan.LabelName(label.Text)
			labels = append(labels, label)
		}
	}
	return labels
}

// IsLoop reports whether the statement is a loop of any kind.
func (s *Stmt) IsLoop() bool {
	return s.Kind == For || s.Kind == RangeFor || s.Kind == Concurrent || s.Kind == While
}

// Stmts is a list of statements in source order.
type Stmts []*Stmt

// Span returns the span from the first statement to the last.
func (list Stmts) Span() source.Span {
	if len(list) == 0 {
		return source.Span{}
	}
	return list[0].Span.Union(list[len(list)-1].Span)
}

// First returns the first statement that is neither a directive nor a label, or nil.
func (list Stmts) First() *Stmt {
	for _, s := range list {
		if s.Kind != Directive && s.Kind != Label {
			return s
		}
	}
	return nil
}

// All yields the statements and all that they hold, in source order.
func (list Stmts) All() iter.Seq[*Stmt] {
	return func(yield func(*Stmt) bool) { list.all(yield) }
}

func (list Stmts) all(yield func(*Stmt) bool) bool {
	for _, s := range list {
		if !yield(s) || !s.Body.all(yield) {
			return false
		}
	}
	return true
}

// Inspect calls visit for each statement in source order, and goes into its Body if visit returns true.
func (list Stmts) Inspect(visit func(*Stmt) bool) {
	for _, s := range list {
		if visit(s) {
			s.Body.Inspect(visit)
		}
	}
}
