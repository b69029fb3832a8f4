package flow

import (
	"slices"

	"github.com/ompfront/ompfront/host"
)

// This file takes the walk through labels, and the statements that leave their list.

// exit is where break and continue lead for one statement.
type exit struct {
	stmt        *host.Stmt
	after, next *Block
}

// jump is a break, a continue, a return or a goto that may skip what follows, up to the end of a statement.
type jump struct {
	target *host.Stmt // nil if that is the whole procedure
	taint  taint      // of the tests that lead to it
	born   time
}

// guardRest puts what follows a statement under the tests of the jumps in it that lead further. jumps is how many
// there were before it.
func (w *walker) guardRest(s *host.Stmt, jumps int) {
	left := slices.DeleteFunc(w.jumps[min(jumps, len(w.jumps)):], func(j jump) bool { return j.target == s })
	w.jumps = w.jumps[:min(jumps, len(w.jumps))+len(left)]
	if len(left) == 0 || w.block == nil || s.Kind == host.If && endsInJump(s.Body[0]) && len(s.Body) == 1 && w.cond.Implies(s.Cond) {
		return // the last was guarded exactly, by [walker.branches]; under an #if, that guard ends with the arm
	}
	test := w.newSymbol(opaque, 0, 0, w.nextHash())
	for _, j := range left {
		test.born, test.taint = max(test.born, j.born), test.taint|j.taint
	}
	w.push(frame{guards: []constraint{{poly: test.poly(), relation: nonZero}}})
}

// endsInJump reports whether a statement ends by leaving the list that holds it.
func endsInJump(s *host.Stmt) bool {
	for len(s.Body) > 0 && (s.Kind == host.Branch || s.Kind == host.Block) {
		s = s.Body[len(s.Body)-1]
	}
	return s.Kind >= host.Return && s.Kind <= host.Stop
}

// label starts a block that jumps may lead to. What they have changed on the way is not known.
func (w *walker) label(s *host.Stmt) {
	if s.Name == "case" || s.Name == "default" {
		return
	}
	if w.labels[s.Name] == nil && !w.isJumpTarget(s.Name) {
		return
	}
	w.join(w.labelBlock(s.Name))
	w.forgetAll()
}

// isOtherEntry reports whether a callee cannot reach a Fortran statement, as when that belongs to an entry statement.
func (w *walker) isOtherEntry(s *host.Stmt) bool {
	return w.block == nil && w.purpose == asCallee && w.lang.IsFortran() && s.Parent == w.Func.Stmt && (s.Kind != host.Label || w.labels[s.Name] == nil)
}

// stop ends the program. What a thread has done since the last test is its error handling, and no result rests on that.
func (w *walker) stop() {
	w.block = nil
	guard, team := guardOf(w.frame), w.innermostTeam()
	var start time
	if guard != nil {
		start = guard.start
	}
	if team == nil && w.purpose != asCallee || start < team.start() || guard != nil && guard.repeats {
		return
	}
	for _, e := range between(w.Events, max(start, w.stopped), w.now) {
		if e.cond.Implies(w.cond) {
			e.locks = &lock{name: anyLock, next: e.locks}
		}
	}
	w.stopped = w.now
}

func (w *walker) isJumpTarget(name string) bool {
	if w.targets == nil {
		w.targets = map[string]bool{}
		if w.Func != nil {
			for s := range w.Func.Stmt.Body.All() {
				if s.Kind == host.Goto {
					for _, label := range s.Targets() {
						w.targets[label.Text] = true
					}
				}
			}
		}
	}
	return w.targets[name]
}

func (w *walker) labelBlock(name string) *Block {
	if w.labels[name] == nil {
		w.labels[name] = w.unlisted()
	}
	return w.labels[name]
}

func (w *walker) jump(s *host.Stmt) {
	w.head(s, nil)
	j := jump{}
	for f := w.frame; f != nil && !f.isLoop; f = f.outer {
		for _, c := range f.guards {
			born, tainted := c.origin()
			if tainted&fromCounter != 0 && !c.opposite().mayPickOne() { // many iterations get past the jump
				tainted &^= fromCounter
			}
			j.born, j.taint = max(j.born, born), j.taint|tainted
		}
	}
	switch s.Kind {
	case host.Break, host.Continue:
		for _, e := range slices.Backward(w.exits) {
			if leaves(s, e.stmt) {
				if j.target = e.stmt; s.Kind == host.Break {
					w.link(w.block, e.after)
				} else {
					w.link(w.block, e.next)
				}
				break
			}
		}
	case host.Goto:
		for _, label := range s.Targets() {
			w.link(w.block, w.labelBlock(label.Text))
		}
		chooses := s.Lang().IsFortran() && len(s.Targets()) > 1
		if chooses && s.Expr() != nil { // an arithmetic if or a computed go to is a test too
			born, tainted := apply("go to", w.evalAll(s.Expr().Args)...).origin()
			j.born, j.taint = max(j.born, born), j.taint|tainted
		}
		if w.jumps = append(w.jumps, j); chooses {
			return // a computed go to may also go on
		}
	case host.Return:
		w.returnsLocked = w.returnsLocked || w.locks != nil && w.locks.name != anyLock
		if w.link(w.block, w.returns.after); !w.lang.IsFortran() {
			result := w.eval(s.Expr())
			if result.isConstant() && j.taint&fromThread != 0 && w.lastTestIsLinear() { // as in "if (id == 0) return true"
				result = w.fresh(fromThread)
			}
			w.results = append(w.results, result)
		}
	case host.Stop: // what follows is under no test
		w.stop()
		return
	default:
		w.block = nil
		return
	}
	w.jumps, w.block = append(w.jumps, j), nil
}

// lastTestIsLinear reports whether the nearest test around the place is of nothing but counters and threads' numbers.
func (w *walker) lastTestIsLinear() bool {
	f := guardOf(w.frame)
	return f != nil && !f.isTestOfData()
}

// leaves reports whether a break or a continue is about a statement around it, if it is about no inner one.
func leaves(jump, around *host.Stmt) bool {
	if jump.Name != "" {
		return jump.Lang().SameName(jump.Name, around.Name)
	}
	return around.IsLoop() || around.Kind == host.Switch && jump.Kind == host.Break && !jump.Lang().IsFortran()
}
