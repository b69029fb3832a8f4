package selector

import (
	"math/big"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
)

// Match says how a selector fits a context.
type Match struct {
	// Static is the answer for all that is settled when the program is compiled, and Dynamic that for the
	// rest: target_device and a condition that is no constant. Each is [Yes] if there is no such part.
	Static, Dynamic Truth
	Mode            Mode
	Traits          []TraitMatch // in source order; kind(any) is left out
	// Score is 1 plus the traits' scores, before the rule on subsets. With ScoreOpen it is only the least.
	Score     *big.Int
	ScoreOpen bool // a score, or a part of the selector, is out of sight
}

// Mode says how many of a selector's static properties must be active. An extension trait of Clang's sets it.
type Mode uint8

// The modes.
const (
	MatchAll Mode = iota
	MatchAny
	MatchNone
)

// extensions holds Clang's values of the extension trait.
var extensions = map[string]Mode{
	"match_all": MatchAll, "match_any": MatchAny, "match_none": MatchNone,
	"disable_implicit_base": MatchAll, "allow_templates": MatchAll, "bind_to_declaration": MatchAll,
}

// TraitMatch says how one trait selector fits a context.
type TraitMatch struct {
	Set     directives.TraitSet
	Trait   *ast.Trait // nil for a set or a selector that could not be read
	Truth   Truth      // whether all of its properties are active
	Dynamic bool
	Score   *big.Int // what it adds to the score; nil for nothing
	// Needs names what its truth waits for: a trait such as "arch", a macro or a variable.
	Needs []string

	facts      []fact
	weight     string // the explicit score, as selectors are compared
	unread     bool
	unwritten  bool // an [Alternative] adds it
	scoreNeeds []string
	open       bool // its score is not known
	changes    bool // evaluating it twice may give two answers
}

// fact is one property, in words that are the same for all selectors that ask for it.
type fact struct {
	key   string
	truth Truth
}

// add records whether one of the trait's properties is active, and what that waits for if it is not known.
func (t *TraitMatch) add(property string, active Truth, needs ...string) {
	name := t.Set.String()
	if t.Trait != nil {
		name += "." + t.Trait.Kind.String()
	}
	t.facts = append(t.facts, fact{name + "=" + property, active})
	t.Truth = t.Truth.and(active)
	if active == Unknown {
		t.Needs = append(t.Needs, needs...)
	}
}

func (t *TraitMatch) addUnread(n ast.Node) {
	text := "a part that is not read"
	if n != nil {
		text = n.String()
	}
	t.unread, t.open = true, true
	t.add(text, Unknown, text)
}

// Match judges a selector. A nil one stands for a selector that is out of sight.
func (c *Context) Match(s *ast.Selector) Match {
	var m Match
	if s == nil {
		s = unread(nil)
	}
	for _, set := range s.Sets {
		m.Traits = c.appendSet(m.Traits, set)
	}
	m.Static, m.Dynamic, m.Score = Yes, Yes, big.NewInt(1)
	all, some := Yes, No
	for _, t := range m.Traits {
		if t.Score != nil {
			m.Score.Add(m.Score, t.Score)
		}
		m.ScoreOpen = m.ScoreOpen || t.open
		switch {
		case t.Dynamic:
			m.Dynamic = m.Dynamic.and(t.Truth)
		case t.Trait != nil && t.Trait.Kind == directives.TraitExtension:
			m.Static = m.Static.and(t.Truth)
			for _, p := range t.Trait.Properties {
				m.Mode = max(m.Mode, extensions[propertyName(p)])
			}
		default:
			all = all.and(t.Truth)
			for _, f := range t.facts {
				some = some.or(f.truth)
			}
		}
	}
	m.Static = m.Static.and([...]Truth{MatchAll: all, MatchAny: some, MatchNone: some.not()}[m.Mode])
	return m
}

func (c *Context) appendSet(list []TraitMatch, set *ast.TraitSet) []TraitMatch {
	if set.Kind == 0 {
		t := TraitMatch{Truth: Yes}
		t.addUnread(set.Unread)
		return append(list, t)
	}
	device, awaits := c.Device, []string(nil)
	if set.Kind == directives.SetTargetDevice {
		device, awaits = c.targetDevice(set)
	}
	first := len(list)
	for _, trait := range set.Traits {
		t := TraitMatch{Set: set.Kind, Trait: trait, Truth: Yes, Dynamic: set.Kind == directives.SetTargetDevice}
		switch {
		case trait.Unread != nil:
			t.addUnread(trait.Unread)
		case set.Kind == directives.SetConstruct: // The whole list is placed at once, below.
		case set.Kind == directives.SetDevice, set.Kind == directives.SetTargetDevice:
			if c.matchDevice(&t, set, device, awaits); len(t.facts) == 0 {
				continue
			}
		case trait.Kind == directives.TraitCondition:
			c.matchCondition(&t)
		default:
			c.matchImplementation(&t)
		}
		if trait.Score != nil && set.Kind.AllowsScore() {
			c.addScore(&t)
		}
		list = append(list, t)
	}
	if set.Kind == directives.SetConstruct {
		c.placeConstructs(list[first:])
	}
	return list
}

func (c *Context) addScore(t *TraitMatch) {
	v := c.eval(t.Trait.Score)
	t.weight = t.Trait.Score.String()
	switch {
	case v.Int == nil:
		t.open, t.scoreNeeds = true, v.Needs
	case v.Int.Sign() > 0:
		t.Score = v.Int
	}
	if v.Int != nil && v.Stage == InSource {
		t.weight = v.Int.String()
	}
}

// placeConstructs finds the traits among the context's constructs from the inside out, which gives the
// greatest score.
func (c *Context) placeConstructs(traits []TraitMatch) {
	end := len(c.Constructs)
	for i := range slices.Backward(traits) {
		t := &traits[i]
		if t.unread {
			continue
		}
		want := Construct{Kind: t.Trait.Construct}
		var clauses []*ast.Clause
		for _, p := range t.Trait.Properties {
			if clause, ok := p.(*ast.Clause); ok && clause.Kind != 0 {
				clauses = append(clauses, clause)
			} else {
				t.addUnread(p)
			}
		}
		if want.Kind == directives.Simd {
			want = SIMD(clauses, c.Eval)
		}
		found := No
		for p := end - 1; p >= 0 && found == No; p-- {
			if have := c.Constructs[p]; have.Kind == want.Kind {
				if found = have.offers(want); found != No {
					end, t.Score = p, power(p)
				}
			}
		}
		t.add(want.Kind.String(), truth(found != No))
		for _, clause := range clauses {
			active := found
			if found == Unknown {
				active = c.Constructs[end].offers(SIMD([]*ast.Clause{clause}, c.Eval))
			}
			t.add(clause.String(), active, "simd("+clause.Kind.String()+")")
		}
	}
}

func power(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

func (c *Context) matchCondition(t *TraitMatch) {
	e := t.Trait.Expr()
	if e == nil {
		t.addUnread(t.Trait)
		return
	}
	v, key, holds := c.eval(e), e.String(), Unknown
	if v.Int != nil {
		holds = truth(v.Int.Sign() != 0)
		if v.Stage == InSource {
			key = "<" + holds.String() + ">" // Constants with one truth value are one property, as in GCC.
		}
	}
	t.Dynamic = v.Stage == AtRunTime
	t.changes = t.Dynamic && mayChange(e)
	t.add(key, holds, v.Needs...)
}

// mayChange reports whether an expression may call a function or change a variable.
func mayChange(e *ast.Expr) bool {
	for i, token := range e.Tokens {
		switch text := token.Text; {
		case text == "++", text == "--":
			return true
		case text == "(" && i > 0 && !strings.ContainsAny(e.Tokens[i-1].Text, "(!&|.=<>+-*/"):
			return true
		case strings.HasSuffix(text, "=") && !slices.Contains([]string{"==", "!=", "<=", ">="}, text):
			return true
		}
	}
	return false
}

func (c *Context) matchImplementation(t *TraitMatch) {
	trait := t.Trait
	switch trait.Kind {
	case directives.TraitRequirement:
		t.add(trait.Name, c.required(trait.Name), "requires")
		return
	case 0: // No compiler that we know defines it.
		t.add(trait.String(), No)
		return
	}
	for _, p := range trait.Properties {
		name := propertyName(p)
		switch {
		case name == "":
			t.addUnread(p)
		case trait.Kind == directives.TraitVendor && mayBeMacro(trait.Kind, p):
			t.add(name, Unknown, name)
		case trait.Kind == directives.TraitVendor && c.Vendor != "":
			t.add(name, truth(name == c.Vendor))
		case trait.Kind == directives.TraitVendor:
			t.add(name, Unknown, "vendor")
			if first := propertyName(trait.Properties[0]); first != "" && first != name {
				t.Truth = No // A compiler has one vendor.
			}
		case trait.Kind == directives.TraitExtension:
			_, known := extensions[name]
			t.add(name, truth(known))
		case trait.Kind == directives.TraitAtomicDefaultMemOrder:
			t.add(name, c.required(memoryOrder+name+")"), "requires")
		default:
			t.add(name, c.required(c.requirement(p, name)), "requires")
		}
	}
}

// requirement spells a property of the requires trait as [Context.Requires] does.
func (c *Context) requirement(p ast.Node, name string) string {
	if clause, ok := p.(*ast.Clause); ok && clause.Expr() != nil && c.small(clause.Expr()) != 0 {
		return clause.Kind.String()
	}
	return name
}

const memoryOrder = "atomic_default_mem_order("

func (c *Context) required(clause string) Truth {
	isOrder := func(s string) bool { return strings.HasPrefix(s, memoryOrder) }
	switch {
	case slices.Contains(c.Requires, clause):
		return Yes
	case isOrder(clause) && slices.ContainsFunc(c.Requires, isOrder):
		return No
	case c.MoreRequires:
		return Unknown
	}
	return truth(clause == memoryOrder+"relaxed)")
}

// propertyName returns a name or a clause as text, and "" for what could not be read.
func propertyName(p ast.Node) string {
	switch p := p.(type) {
	case *ast.Property:
		if p.Name == "" || len(p.Args) > 0 {
			return p.String()
		}
		return p.Name
	case *ast.Clause:
		if p.Kind != 0 {
			return p.String()
		}
	case *ast.Keyword:
		return p.Word
	}
	return ""
}
