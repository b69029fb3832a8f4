package host

import "github.com/ompfront/ompfront/source"

func (s *Stmt) cLoop() Loop {
	c := s.readC(s.Tokens(), nil)
	open := c.find(0, len(c.tokens), '(')
	start, end := open+1, c.mate(open)
	var l Loop
	if start > end {
		return l
	}
	first := c.find(start, end, ';')
	switch s.Kind {
	case While:
		l.Test = c.part(start, end)
	case RangeFor:
		if first < end {
			l.Init, start = c.part(start, first), first+1
		}
		colon := c.find(start, end, ':')
		if c.fact(colon - 1).name {
			l.Var = c.tokens[colon-1]
		}
		l.Upper = c.part(colon+1, end)
	default:
		second := c.find(first+1, end, ';')
		l.Init, l.Test, l.Step = c.part(start, first), c.part(first+1, second), c.part(second+1, end)
		if c.loopInit(&l, start, first); l.Var.Text != "" {
			c.loopTest(&l, first+1, second)
			c.loopStep(&l, second+1, end)
		}
	}
	return l
}

// part returns the tokens from i to end, or nil.
func (c *cText) part(i, end int) []source.Token {
	if i >= end {
		return nil
	}
	return c.tokens[i:end:end]
}

func (c *cText) loopInit(l *Loop, i, end int) {
	declared := len(c.stmt.Decls) > 0
	if declared {
		i = c.firstDeclarator(c.stmt.Decls)
	} else if i, end = c.bare(i, end); c.fact(i).name {
		i = c.name(i).last
	}
	next := i + 1
	if !declared && c.sign(i) == '(' && c.mate(i) == i+2 {
		i, next = i+1, i+3
	} else if !declared && c.text(i) == "this" && c.text(i+1) == "->" {
		i, next = i+2, i+3
	}
	if !c.fact(i).name || !declared && c.sign(next) != '=' {
		return
	}
	l.Var = c.tokens[i]
	switch c.sign(next) {
	case '=':
		l.Lower = c.part(next+1, c.find(next+1, end, ','))
	case '(', '{':
		l.Lower = c.part(next+1, c.mate(next))
	}
}

// isCounter reports whether the range is the loop's counter, perhaps qualified.
func (c *cText) isCounter(l *Loop, i, end int) bool {
	if i, end = c.bare(i, end); c.text(i) == "this" && c.text(i+1) == "->" {
		i += 2
	} else if i < end && c.fact(i).name {
		i = c.name(i).last
	}
	return end == i+1 && c.text(i) == l.Var.Text
}

// mirrored returns a relation of a canonical loop with its sides swapped (OpenMP 6.0, 6.4.1), or "".
func mirrored(relation string) string {
	switch relation {
	case "<":
		return ">"
	case "<=":
		return ">="
	case ">":
		return "<"
	case ">=":
		return "<="
	case "!=", "not_eq":
		return "!="
	}
	return ""
}

func (c *cText) loopTest(l *Loop, i, end int) {
	i, end = c.bare(i, end)
	at, binds := c.weakest(i, end)
	if c.text(i) == l.Var.Text && c.sign(i+1) == '<' && binds >= bindsRelation {
		at = i + 1 // the counter is no template, even if its declaration is not seen
	}
	switch relation := c.text(at); {
	case at == end || mirrored(relation) == "":
	case c.isCounter(l, i, at):
		l.Relation, l.Upper = mirrored(mirrored(relation)), c.part(at+1, end)
	case c.isCounter(l, at+1, end):
		l.Relation, l.Upper = mirrored(relation), c.part(i, at)
	}
}

func (c *cText) loopStep(l *Loop, i, end int) {
	i, end = c.bare(i, end)
	at, binds := c.weakest(i, end)
	switch sign := c.text(at); {
	case i >= end:
	case c.isStep(i) && c.isCounter(l, i+1, end):
		l.Steps, l.Down = true, c.text(i) == "--"
	case c.isStep(end-1) && c.isCounter(l, i, end-1):
		l.Steps, l.Down = true, c.text(end-1) == "--"
	case binds != bindsAssignment || !c.isCounter(l, i, at):
	case sign == "+=" || sign == "-=":
		l.Steps, l.Down, l.Stride = true, sign == "-=", c.part(at+1, end)
	case sign == "=":
		c.loopSum(l, at+1, end)
	}
}

// loopSum reads the right side of a step such as "i = i + 2".
func (c *cText) loopSum(l *Loop, i, end int) {
	i, end = c.bare(i, end)
	switch at, binds := c.weakest(i, end); {
	case binds != bindsSum:
	case c.isCounter(l, i, at):
		l.Steps, l.Down, l.Stride = true, c.sign(at) == '-', c.part(at+1, end)
	case c.sign(end-2) == '+' && c.isCounter(l, end-1, end):
		l.Steps, l.Stride = true, c.part(i, end-2)
	}
}
