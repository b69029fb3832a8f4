package selector

import (
	"iter"
	"math/big"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/directives"
)

// keys is a sorted set of properties.
type keys []string

// keysOf collects the key of each of the alternative's properties; pick returns "" to leave one out.
func keysOf(v *Verdict, pick func(*TraitMatch, fact) string) keys {
	var set keys
	for i := range v.Traits {
		for _, f := range v.Traits[i].facts {
			if key := pick(&v.Traits[i], f); key != "" {
				set = append(set, key)
			}
		}
	}
	slices.Sort(set)
	return slices.Compact(set)
}

func (k keys) String() string { return strings.Join(k, "\x00") }

func (k keys) holds(part keys) bool {
	return len(part) <= len(k) && !slices.ContainsFunc(part, func(key string) bool {
		_, found := slices.BinarySearch(k, key)
		return !found
	})
}

// setIndex finds the supersets of a set without trying every pair.
type setIndex struct {
	sets  []keys
	all   []int
	byKey map[string][]int
}

func (x *setIndex) add(set keys) {
	if x.byKey == nil {
		x.byKey = map[string][]int{}
	}
	for _, key := range set {
		x.byKey[key] = append(x.byKey[key], len(x.sets))
	}
	x.all, x.sets = append(x.all, len(x.sets)), append(x.sets, set)
}

// holding yields the number of each set that holds part.
func (x *setIndex) holding(part keys) iter.Seq[int] {
	rarest := x.all
	for _, key := range part {
		if list := x.byKey[key]; len(list) < len(rarest) {
			rarest = list
		}
	}
	return func(yield func(int) bool) {
		for _, i := range rarest {
			if x.sets[i].holds(part) && !yield(i) {
				return
			}
		}
	}
}

// implied returns the properties that are active if the alternative holds.
func (v *Verdict) implied() keys {
	return keysOf(v, func(t *TraitMatch, f fact) string {
		if v.Mode != MatchAll && !t.Dynamic {
			return ""
		}
		return f.key
	})
}

// awaited returns the properties that would make the alternative compatible or, with dynamic, make it hold. If no
// set of properties would, ok is false.
func (v *Verdict) awaited(dynamic bool) (set keys, ok bool) {
	ok = v.Mode == MatchAll || v.Static == Yes
	set = keysOf(v, func(t *TraitMatch, f fact) string {
		if f.truth != Unknown || t.Dynamic && !dynamic || !t.Dynamic && v.Static == Yes {
			return ""
		}
		ok = ok && !t.changes && !t.unread
		return f.key
	})
	return set, ok
}

// class holds the alternatives that have one selector.
type class struct {
	members    []*Verdict
	first      *Verdict // by rank
	constructs []directives.Kind
	awaited    keys
	awaitsOnly bool // awaited is all that it needs
}

// zeroSubsets applies the rule that a strict subset of another compatible selector scores 0, and sets each
// alternative's assured rank. As in GCC, a trait with different explicit scores is not the same trait, and a
// selector whose dynamic part fails still counts as compatible.
func zeroSubsets(compatible []*Verdict) {
	classes, index := classify(compatible)
	var hidden *Verdict // may turn out to be a superset of any other
	for _, v := range compatible {
		if slices.ContainsFunc(v.Traits, func(t TraitMatch) bool { return t.unread }) {
			hidden = v
		}
	}
	for i, c := range classes {
		var sure *Verdict
		maybe, implied := hidden, c.first.implied()
		assured := c.first.at(c.first.Score)
		stranded := hidden != nil // a superset may zero it and then not hold itself
		for j := range index.holding(index.sets[i]) {
			super := classes[j]
			if j == i || len(index.sets[j]) == len(index.sets[i]) && len(super.constructs) == len(c.constructs) ||
				!isSubsequence(c.constructs, super.constructs) {
				continue
			}
			if super.awaitsOnly && implied.holds(super.awaited) {
				sure = super.first
				break
			}
			maybe = super.first
			stranded = stranded || super.first.Dynamic != Yes
			assured = later(assured, super.first.at(super.first.Score))
		}
		for _, v := range c.members {
			if v.ZeroedBy = sure; sure == nil && maybe != v {
				v.MayBeZeroedBy = maybe
			}
			if v.assured = later(assured, v.at(v.Score)); sure != nil || stranded {
				v.assured = v.at(new(big.Int))
			}
		}
	}
}

func classify(alternatives []*Verdict) (classes []*class, index setIndex) {
	byText := make(map[string]*class, len(alternatives))
	for _, v := range alternatives {
		set := keysOf(v, func(t *TraitMatch, f fact) string {
			if t.unwritten {
				return ""
			}
			return f.key + "\x01" + t.weight
		})
		var constructs []directives.Kind
		// Static is in the text, since an unwritten trait may tell apart two alternatives with one selector.
		text := append([]byte(set.String()), 0, byte(v.Static))
		for _, t := range v.Traits {
			if t.Set == directives.SetConstruct {
				constructs, text = append(constructs, t.Trait.Construct), append(text, byte(t.Trait.Construct))
			}
		}
		c := byText[string(text)]
		if c == nil {
			c = &class{first: v, constructs: constructs}
			c.awaited, c.awaitsOnly = v.awaited(false)
			byText[string(text)], classes = c, append(classes, c)
			index.add(set)
		}
		if c.members = append(c.members, v); v.tie < c.first.tie {
			c.first = v
		}
	}
	return classes, index
}

func isSubsequence(part, whole []directives.Kind) bool {
	for _, k := range whole {
		if len(part) > 0 && part[0] == k {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// dropBeaten rules out each alternative that another one goes before whenever it holds.
func dropBeaten(compatible []*Verdict) {
	type rival struct {
		*Verdict
		awaits keys
	}
	var live []*Verdict
	var index setIndex
	var rivals []*rival // of those that wait for the same, only the best
	byAwaited := map[string]*rival{}
	for _, v := range compatible {
		if !v.Live {
			continue
		}
		live = append(live, v)
		index.add(v.implied())
		awaits, ok := v.awaited(true)
		switch r := byAwaited[awaits.String()]; {
		case !ok:
		case r == nil:
			rivals = append(rivals, &rival{v, awaits})
			byAwaited[awaits.String()] = rivals[len(rivals)-1]
		case v.assured.compare(r.assured) < 0:
			r.Verdict = v
		}
	}
	slices.SortFunc(rivals, func(a, b *rival) int { return a.assured.compare(b.assured) })
	for _, r := range rivals {
		for i := range index.holding(r.awaits) {
			if v := live[i]; v.Live && r.assured.compare(v.best()) < 0 {
				v.Live, v.BeatenBy = false, r.Verdict
			}
		}
	}
}
