package host

import "github.com/ompfront/ompfront/source"

// Loop is the head of a loop, taken apart. Its parts are as written, with macros not expanded; [Stmt.ParseExpr]
// gives the tree of each.
type Loop struct {
	// Var is the counter: the variable that the first part sets or declares. Its Text is empty if there is none.
	Var source.Token
	// Init, Test and Step are the three parts of C's "for (Init; Test; Step)". A While has only a Test.
	Init, Test, Step []source.Token
	// Lower is the counter's first value. Upper is the bound that Test compares it with, the second value of a
	// Fortran do, or the range of a RangeFor. Stride is what is added or taken away; nil if that is 1.
	Lower, Upper, Stride []source.Token
	Relation             string // of the counter to Upper: "<", "<=", ">", ">=" or "!="; empty if Test has another form
	Down                 bool   // Step takes Stride away
	Steps                bool   // Step has a form that OpenMP's canonical loop allows; always so in Fortran
}

// Loop returns the head of a loop. For any other statement it is the zero value.
func (s *Stmt) Loop() Loop {
	var l Loop
	if !s.IsLoop() {
		return l
	}
	head := s.Expr()
	if head != nil && s.hasMacro() {
		head = s.parseHead(false)
	}
	switch {
	case s.Kind == While:
		l.Test = tokensOf(head)
	case s.Lang().IsFortran():
		l.readCounter(head)
	case s.Kind == RangeFor:
		l.readRange(head)
	case head.Is(ControlExpr):
		l.Init, l.Test, l.Step = tokensOf(head.X), tokensOf(head.Y), tokensOf(head.Z)
		if l.readInit(head.X.Unparen()); l.Var.Text != "" {
			l.readTest(head.Y.Unparen())
			l.readStep(head.Z.Unparen())
		}
	}
	return l
}

func tokensOf(e *Expr) []source.Token {
	if e == nil || len(e.Tokens) == 0 {
		return nil
	}
	return e.Tokens
}

// readCounter reads the control of a do, or the first one of a do concurrent.
func (l *Loop) readCounter(e *Expr) {
	if l.Steps = true; e.Is(ListExpr) && len(e.Args) > 0 {
		e = e.Args[0]
	}
	if !e.Is(CounterExpr) || !e.Y.Is(SectionExpr) {
		return
	}
	l.Var, l.Lower, l.Upper, l.Relation = e.X.Tokens[0], tokensOf(e.Y.X), tokensOf(e.Y.Y), "<="
	stride := e.Y.Z
	if l.Down = stride.Is(UnaryExpr, "-") && stride.X.Kind == LiteralExpr; l.Down {
		stride, l.Relation = stride.X, ">="
	}
	if !stride.Is(LiteralExpr) || stride.Tokens[0].Text != "1" {
		l.Stride = tokensOf(stride)
	}
}

func (l *Loop) readRange(e *Expr) {
	if e.Is(ControlExpr) {
		l.Init, e = tokensOf(e.X), e.Y
	}
	if e.Is(DeclExpr) {
		l.Var = e.Tokens[0]
	} else if e.Is(ListExpr) && len(e.Args) > 0 { // a structured binding
		e = e.Args[len(e.Args)-1]
	}
	if e.Is(DeclExpr) {
		l.Upper = tokensOf(e.X)
	}
}

func (l *Loop) readInit(e *Expr) {
	for e.Is(BinaryExpr, ",") {
		e = e.X
	}
	if e.Is(ListExpr) && len(e.Args) > 0 {
		e = e.Args[0]
	}
	switch {
	case e.Is(AssignExpr, "="):
		if l.Var = counterName(e.X); l.Var.Text != "" {
			l.Lower = tokensOf(e.Y)
		}
	case e.Is(DeclExpr):
		l.Var, l.Lower = e.Tokens[0], tokensOf(e.X)
		if e.Op == "" && len(l.Lower) > 2 { // in brackets
			l.Lower = l.Lower[1 : len(l.Lower)-1]
		}
	}
}

// counterName returns the last token of a name, which may be qualified or follow "this->", or else the zero token.
func counterName(e *Expr) source.Token {
	if e = e.Unparen(); e.Is(NameExpr) || e.Is(MemberExpr, "->") && e.X.Name == "this" {
		return e.Tokens[len(e.Tokens)-1]
	}
	return source.Token{}
}

func (l *Loop) isCounter(e *Expr) bool { return counterName(e).Text == l.Var.Text }

// mirrored has each relation of a canonical loop with its sides swapped (OpenMP 6.0, 6.4.1).
var mirrored = map[string]string{"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}

func (l *Loop) readTest(e *Expr) {
	switch {
	case !e.Is(BinaryExpr) || mirrored[e.Op] == "":
	case l.isCounter(e.X):
		l.Relation, l.Upper = e.Op, tokensOf(e.Y)
	case l.isCounter(e.Y):
		l.Relation, l.Upper = mirrored[e.Op], tokensOf(e.X)
	}
}

func (l *Loop) readStep(e *Expr) {
	switch {
	case e == nil || !e.isStep() && e.Kind != AssignExpr || !l.isCounter(e.X):
	case e.isStep():
		l.Steps, l.Down = true, e.Op == "--"
	case e.Op == "+=" || e.Op == "-=":
		l.Steps, l.Down, l.Stride = true, e.Op == "-=", tokensOf(e.Y)
	case e.Op == "=":
		l.readSum(e.Y.Unparen())
	}
}

// readSum reads the right side of a step such as "i = i + 2" or "i = 2 + i".
func (l *Loop) readSum(sum *Expr) {
	if !sum.Is(BinaryExpr, "+", "-") {
		return
	}
	first := sum
	for first.X.Is(BinaryExpr, "+", "-") {
		first = first.X
	}
	if l.isCounter(first.X) {
		l.Steps, l.Down, l.Stride = true, first.Op == "-", sum.Tokens[len(first.X.Tokens)+1:]
	} else if sum.Op == "+" && l.isCounter(sum.Y) {
		l.Steps, l.Stride = true, tokensOf(sum.X)
	}
}
