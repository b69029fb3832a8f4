package directives

import "slices"

// inner lists the leaves that may follow each leaf in a compound name, and the version that allowed each pair.
var inner = [numKinds][numKinds]Version{
	Distribute: {Parallel: V4_0, Simd: V4_0},
	For:        {Simd: V4_0},
	Masked:     {Taskloop: V5_1},
	Master:     {Taskloop: V5_0},
	Parallel:   {For: V1_0, Sections: V1_0, Workshare: V2_0, Loop: V5_0, Master: V5_0, Masked: V5_1, Single: V6_0},
	Target:     {Teams: V4_0, Parallel: V4_5, Simd: V4_5, Loop: V6_0},
	Taskloop:   {Simd: V4_5},
	Teams:      {Distribute: V4_0, Loop: V5_0, Workdistribute: V6_0},
}

// with returns the name with one more leaf inside, and whether a name can start so.
func (n Name) with(k Kind) (Name, bool) {
	if k == 0 || k >= numKinds || n.n == maxLeaves || n.n > 0 && (inner[n.Last()][k] == 0 || n.Has(k)) {
		return n, false
	}
	n.leaves[n.n] = k
	n.n++
	return n, true
}

// complete reports whether the name can stop here: "distribute parallel" must go on with a worksharing loop.
func (n Name) complete() bool {
	i := slices.Index(n.Leaves(), Distribute)
	return n.n > 0 && (i < 0 || n.leaves[i+1] != Parallel || n.leaves[i+2] == For)
}

// History returns the versions that have the name.
func (n Name) History() History {
	var h History
	for i, k := range n.Leaves() {
		leaf := k.History()
		h = History{max(h.Added, leaf.Added), max(h.Deprecated, leaf.Deprecated), max(h.Removed, leaf.Removed)}
		if i > 0 {
			h.Added = max(h.Added, inner[n.leaves[i-1]][k])
		}
	}
	return h
}

// LeavesFor returns the leaves that a clause of a compound directive applies to, outermost first (OpenMP 6.0, 19.2).
// A directive-name modifier narrows them further, and the data-sharing attributes and maps that a clause
// implies on other leaves are the caller's to add.
func (n Name) LeavesFor(c ClauseKind) []Kind {
	leaves := slices.DeleteFunc(n.Leaves(), func(k Kind) bool { return !k.Allows(c) })
	if len(leaves) < 2 {
		return leaves
	}
	switch c.row().route {
	case toInnermost:
		return leaves[len(leaves)-1:]
	case toOutermost:
		return leaves[:1]
	}
	return leaves
}
