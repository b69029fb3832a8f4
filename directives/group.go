package directives

import (
	"iter"
	"slices"
)

// Group is a set of a directive's clauses with a rule about them all.
type Group struct {
	Required  bool // at least one of them must be there
	Exclusive bool // no two different ones may be
	clauses   []ClauseKind
}

// Clauses yields the members of the group.
func (g Group) Clauses() iter.Seq[ClauseKind] { return slices.Values(g.clauses) }

// Has reports whether the clause is a member of the group.
func (g Group) Has(c ClauseKind) bool { return slices.Contains(g.clauses, c) }

func atLeastOne(clauses ...ClauseKind) Group { return Group{Required: true, clauses: clauses} }
func atMostOne(clauses ...ClauseKind) Group  { return Group{Exclusive: true, clauses: clauses} }
func exactlyOne(clauses ...ClauseKind) Group { return Group{true, true, clauses} }

// having returns the clauses that have a property.
func having(p Property) []ClauseKind {
	return slices.DeleteFunc(slices.Collect(Clauses()), func(c ClauseKind) bool { return !c.Has(p) })
}

var (
	assumption  = atLeastOne(having(Assumption)...)
	memoryOrder = atMostOne(having(MemoryOrder)...)
	cancelled   = exactlyOne(ClauseParallel, ClauseSections, ClauseFor, ClauseDo, ClauseTaskgroup)
	oneFallback = atMostOne(ClauseOtherwise, ClauseDefault)
)

var groups = [numKinds][]Group{
	Assume:  {assumption},
	Assumes: {assumption},
	Atomic: {atMostOne(having(AtomicOperation)...), memoryOrder,
		atMostOne(ClauseRead, ClauseWrite, ClauseCapture), atMostOne(ClauseRead, ClauseWrite, ClauseCompare)},
	BeginAssumes:        {assumption},
	BeginDeclareVariant: {atLeastOne(ClauseMatch)},
	BeginMetadirective:  {oneFallback},
	Cancel:              {cancelled},
	CancellationPoint:   {cancelled},
	DeclareInduction:    {atLeastOne(ClauseCollector), atLeastOne(ClauseInductor)},
	DeclareMapper:       {atLeastOne(ClauseMap)},
	DeclareSimd:         {atMostOne(ClauseInbranch, ClauseNotinbranch)},
	DeclareVariant:      {atLeastOne(ClauseMatch)},
	Depobj:              {atLeastOne(ClauseDepend, ClauseDestroy, ClauseInit, ClauseUpdate)},
	Flush:               {memoryOrder},
	Interop:             {atLeastOne(ClauseInit, ClauseUse, ClauseDestroy)},
	Metadirective:       {oneFallback},
	Ordered: {atMostOne(ClauseDoacross, ClauseThreads), atMostOne(ClauseDoacross, ClauseSimd),
		atMostOne(ClauseDepend, ClauseThreads), atMostOne(ClauseDepend, ClauseSimd)},
	Requires:        {atLeastOne(having(Requirement)...)},
	Scan:            {exactlyOne(ClauseInclusive, ClauseExclusive, ClauseInitComplete)},
	Single:          {atMostOne(ClauseCopyprivate, ClauseNowait)},
	Split:           {atLeastOne(ClauseCounts)},
	Stripe:          {atLeastOne(ClauseSizes)},
	TargetData:      {atLeastOne(ClauseMap, ClauseUseDevicePtr, ClauseUseDeviceAddr)},
	TargetEnterData: {atLeastOne(ClauseMap)},
	TargetExitData:  {atLeastOne(ClauseMap)},
	TargetUpdate:    {atLeastOne(ClauseTo, ClauseFrom)},
	Task:            {atMostOne(ClauseDetach, ClauseMergeable)},
	Taskloop:        {atMostOne(ClauseGrainsize, ClauseNumTasks), atMostOne(ClauseNogroup, ClauseReduction)},
	Tile:            {atLeastOne(ClauseSizes)},
	Unroll:          {atMostOne(ClauseFull, ClausePartial)},
}
