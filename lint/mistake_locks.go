package lint

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// The parts of the names of functions, macros and types that take or release a lock.
var (
	lockWords    = []string{"lock", "mutex", "semaphore", "sem_", "critical", "synchroniz"}
	releaseWords = []string{"unlock", "unset", "release", "leave", "sem_post"}
	notLocks     = strings.NewReplacer("block", "", "clock", "", "init_lock", "", "destroy_lock", "")
)

// locksAfter reports whether a lock is held after a statement's head.
func (f *flow) locksAfter(s *host.Stmt, tokens []source.Token, before bool) bool {
	if s.Kind == host.While && admitsOne(tokens) { // it spins until the thread has won
		return true
	}
	macro := s.Kind == host.Opaque
	for i, t := range tokens {
		called := i+1 < len(tokens) && tokens[i+1].Text == "("
		if t.Kind != source.Ident || !called && !macro && s.Kind != host.Declaration && (s.Kind != host.Branch || len(s.Decls) == 0) {
			continue
		}
		name := strings.ToLower(t.Text)
		switch {
		case macro && containsAnyOf(name, []string{"atomic", "omp", "pragma"}):
			return true
		case name == "acquire", s.Kind != host.Simple && strings.Contains(name, "guard"):
			return true
		case name == "release":
			return false
		case namesLock(name):
			return !containsAnyOf(name, releaseWords)
		case called && f.callee(t.Text).takesLock:
			return true
		}
	}
	return before
}

// namesLock reports whether a name in lower case is that of something which takes or releases a lock.
func namesLock(name string) bool {
	return containsAnyOf(name, lockWords) && containsAnyOf(notLocks.Replace(name), lockWords)
}

// declaresGuard reports whether a block's lock is that of an object which releases it at the closing brace.
func (f *flow) declaresGuard(block *host.Stmt) bool {
	return slices.ContainsFunc(block.Body, func(s *host.Stmt) bool {
		return s.Kind == host.Declaration && f.locksAfter(s, s.Tokens(), false)
	})
}
