package host

import "github.com/ompfront/ompfront/source"

func (s *Stmt) cUses([]source.Token) []Use { return nil }
func (s *Stmt) cCalls() []Call             { return nil }
func (s *Stmt) cLoop() Loop                { return Loop{} }
