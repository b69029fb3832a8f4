package host

import "github.com/ompfront/ompfront/source"

func (s *Stmt) fortranUses([]source.Token) []Use { return nil }
func (s *Stmt) fortranCalls() []Call             { return nil }
func (s *Stmt) fortranTargets() []source.Token   { return nil }
func (s *Stmt) fortranLoop() Loop                { return Loop{} }
