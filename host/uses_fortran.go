package host

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/internal/scan"
	"github.com/ompfront/ompfront/source"
)

// fortranReader finds the uses and the calls in a statement. The skimmer has made a token of each keyword.
type fortranReader struct {
	stmt   *Stmt
	uses   []Use
	calls  []Call
	hidden []string // the counters of the implied do loops around the place
	depth  int      // of brackets
	// unevaluated says that only the type or shape of the expression is asked.
	unevaluated bool
	unsure      bool
}

func (s *Stmt) readFortran(expr []source.Token) *fortranReader {
	r := &fortranReader{stmt: s, unsure: s.Kind == Opaque}
	if expr != nil {
		r.expr(expr)
	} else {
		r.unsure = r.unsure || s.Partial
		r.uses = make([]Use, 0, len(s.joined())/2)
		r.statement(s.joined())
	}
	return r
}

func (s *Stmt) fortranUses(expr []source.Token) []Use { return s.readFortran(expr).uses }

func (s *Stmt) fortranCalls() []Call { return s.readFortran(nil).calls }

func (r *fortranReader) statement(t scan.Run) {
	switch r.stmt.Kind {
	case Simple:
		r.simple(t)
	case Opaque:
		if t.Is(1, "(") {
			t = t[1:]
		}
		r.expr(t)
	case For:
		control := loopControl(t)
		r.expr(control.From(2))
		r.variable(control[:1], Write, "")
	case Concurrent:
		r.concurrent(loopControl(t).From(1))
	case Construct:
		r.construct(t)
	case Switch:
		r.selectors(firstGroup(t))
	case Branch, While:
		if !t.Is(0, "type") && !t.Is(0, "class") {
			r.expr(firstGroup(t))
		}
	case Goto:
		if t.Is(0, "if") {
			r.expr(firstGroup(t))
		} else {
			r.expr(t.From(2))
		}
	case Return, Stop:
		r.list(t.From(keywordCount(t)), Read)
	case Declaration:
		r.declaration(t)
	}
}

// keywordCount returns how many words the keyword of an executable statement has.
func keywordCount(t scan.Run) int {
	for _, first := range [...]string{"end", "error", "fail", "sync", "event", "form", "else", "change"} {
		if t.Is(0, first) {
			return 2
		}
	}
	return 1
}

// firstGroup returns what the first parentheses hold.
func firstGroup(t scan.Run) scan.Run {
	inside, _ := t.Group(slices.IndexFunc(t, func(t source.Token) bool { return t.Text == "(" }))
	return inside
}

// loopControl returns what follows "do" and any label.
func loopControl(t scan.Run) scan.Run {
	i := 1
	if t.IsLabel(i) {
		i++
	}
	if t.Is(i, ",") {
		i++
	}
	return t.From(i)
}

func (r *fortranReader) simple(t scan.Run) {
	if at := t.Assignment(); at > 0 {
		r.assignment(t[:at], t[at].Text, t[at+1:])
		return
	}
	args := t.From(keywordCount(t))
	inside, _ := args.Group(0)
	switch keyword := strings.ToLower(t[0].Text); keyword {
	case "call":
		r.subroutine(args)
	case "assign":
		r.argument(args.From(2), Write)
	case "read", "write", "print":
		r.transfer(keyword, args)
	case "allocate", "deallocate", "nullify":
		r.specifiers(keyword, inside.AfterType(), Write)
	case "else":
		r.expr(inside)
	default:
		if args.Opens(0) {
			r.specifiers(keyword, inside, Read)
		} else {
			r.expr(args)
		}
	}
}

func (r *fortranReader) assignment(target scan.Run, sign string, value scan.Run) {
	if sign == "=>" {
		r.argument(value, Escape)
		r.pointer(target)
		return
	}
	op, self := fortranUpdate(target, value)
	before := len(r.uses)
	r.expr(value)
	if op == "" {
		r.variable(target, Write, "")
		return
	}
	// The two appearances are one update.
	if i := slices.IndexFunc(r.uses[before:], func(u Use) bool { return u.Span == self && strings.EqualFold(u.Name, target[0].Text) }); i >= 0 {
		r.uses = slices.Delete(r.uses, before+i, before+i+1)
	}
	r.variable(target, Read|Write, op)
}

// pointer notes a variable whose association or allocation changes. Any brackets at its end hold bounds.
func (r *fortranReader) pointer(t scan.Run) {
	r.variable(t, Write, "")
	if last := len(r.uses) - 1; last >= 0 && r.uses[last].Span == t[0].Span {
		r.uses[last].Part = t.Index("%") > 0
	}
}

// transfer reads what follows read, write or print.
func (r *fortranReader) transfer(keyword string, t scan.Run) {
	if control, next := t.Group(0); keyword != "print" && next > 0 {
		r.specifiers(keyword, control, Read)
		t = t[next:]
	} else if comma := t.Index(","); comma >= 0 {
		r.expr(t[:comma])
		t = t[comma+1:]
	} else {
		r.expr(t)
		return
	}
	if keyword == "read" {
		r.list(t, Write)
	} else {
		r.list(t, Read)
	}
}

// specifiers reads a list such as "u, fmt=f, iostat=i". Items with no keyword get the given access.
func (r *fortranReader) specifiers(keyword string, list scan.Run, positional Access) {
	first := true
	for item := range list.Items() {
		name := ""
		if item.IsName(0) && item.Is(1, "=") {
			name, item = strings.ToLower(item[0].Text), item[2:]
		}
		switch {
		case keyword == "write" && (name == "unit" || name == "" && first) && r.isCharacter(item):
			r.argument(item, Write)
		case name == "" && positional == Write && item.Designator() == len(item) && len(item) > 0:
			r.pointer(item)
		case isResultSpecifier(keyword, name):
			r.argument(item, Write)
		default:
			r.expr(item)
		}
		first = false
	}
}

// isResultSpecifier reports whether a statement stores into what follows "name=".
func isResultSpecifier(keyword, name string) bool {
	switch name {
	case "iostat", "iomsg", "stat", "errmsg", "size", "newunit", "acquired_lock":
		return true
	case "id":
		return keyword == "read" || keyword == "write"
	case "", "unit", "file", "err":
		return false
	}
	return keyword == "inquire"
}

func (r *fortranReader) isCharacter(t scan.Run) bool {
	if !t.IsName(0) {
		return false
	}
	d := r.lookup(t[0])
	return d != nil && d.Type == Character
}

func (r *fortranReader) construct(t scan.Run) {
	switch inside := firstGroup(t); {
	case t.Is(0, "forall"):
		r.concurrent(t.From(1))
	case t.Is(0, "associate"):
		r.selectors(inside)
	case t.Is(0, "where"):
		r.expr(inside)
	default:
		r.specifiers("", inside, Read)
	}
}

// concurrent reads the "(i = 1:n, mask)" of a forall or a do concurrent.
func (r *fortranReader) concurrent(t scan.Run) {
	header, _ := t.Group(0)
	for item := range header.AfterType().Items() {
		if item.IsName(0) && item.Is(1, "=") {
			r.expr(item[2:])
			r.variable(item[:1], Write, "")
		} else {
			r.expr(item)
		}
	}
}

// selectors reads "a => x, b => y" or a lone expression. Through its new name a variable may be read or written.
func (r *fortranReader) selectors(list scan.Run) {
	for item := range list.Items() {
		if item.Is(1, "=>") {
			r.argument(item[2:], Escape)
		} else {
			r.expr(item)
		}
	}
}

// declaration reads the bounds, lengths and values of the names that a statement declares.
func (r *fortranReader) declaration(t scan.Run) {
	if len(r.stmt.Decls) == 0 || t.Assignment() > 0 || slices.ContainsFunc(
		[]string{"use", "data", "entry", "procedure", "parameter", "pointer", "equivalence"},
		func(keyword string) bool { return t.Is(0, keyword) }) {
		return
	}
	for i := 0; i < len(t); i = t.Skip(i) {
		switch {
		case t.Is(i, "intent"), t.Is(i, "bind"), t.Is(i, "type"), t.Is(i, "class"):
			if t.Opens(i + 1) {
				i++
			}
		case t.Opens(i):
			r.expr(t[i:t.Skip(i)])
		case t.Is(i, "="):
			end := i + 1
			for end < len(t) && !t.Is(end, ",") {
				end = t.Skip(end)
			}
			r.expr(t[i+1 : end])
			i = end
		}
	}
}

func (s *Stmt) fortranTargets() []source.Token {
	t := scan.Run(s.joined())
	var list scan.Run
	switch {
	case s.Kind == Goto && t.Is(0, "if"):
		list = t.From(t.Skip(1))
	case s.Kind == Goto && t.IsLabel(2):
		list = t[2:3]
	case s.Kind == Goto, s.Kind == Simple && t.Assignment() == 0 && t.Opens(keywordCount(t)):
		list = firstGroup(t)
	case s.Kind == Simple && t.Is(0, "call") && t.Assignment() == 0:
		list = firstGroup(t)
	}
	var labels []source.Token
	for item := range list.Items() {
		last := len(item) - 1
		isSpecifier := last == 2 && !t.Is(0, "call") && (item.Is(0, "err") || item.Is(0, "end") || item.Is(0, "eor"))
		isReturn := last == 1 && (item.Is(0, "*") || item.Is(0, "&"))
		if item.IsLabel(last) && (s.Kind == Goto || isSpecifier || isReturn) {
			label := item[last]
			label.Text = scan.LabelName(label.Text)
			labels = append(labels, label)
		}
	}
	return labels
}

func (s *Stmt) fortranLoop() Loop {
	control := loopControl(s.joined())
	loop := Loop{Steps: s.Kind != While}
	var bounds []scan.Run
	switch s.Kind {
	case While:
		loop.Test = firstGroup(control)
		return loop
	case Concurrent: // its first counter
		control = firstGroup(control).AfterType()
		if comma := control.Index(","); comma >= 0 {
			control = control[:comma]
		}
		bounds = slices.Collect(control.From(2).Split(":"))
	default:
		bounds = slices.Collect(control.From(2).Items())
	}
	if len(bounds) < 2 {
		return loop
	}
	loop.Var, loop.Lower, loop.Upper, loop.Relation = control[0], bounds[0], bounds[1], "<="
	if len(bounds) > 2 {
		stride := bounds[2]
		if loop.Down = len(stride) == 2 && stride.Is(0, "-") && stride[1].Kind == source.Number; loop.Down {
			stride, loop.Relation = stride[1:], ">="
		}
		if len(stride) != 1 || !stride.Is(0, "1") {
			loop.Stride = stride
		}
	}
	return loop
}
