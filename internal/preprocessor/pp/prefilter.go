package pp

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// DirectiveMacros returns the sorted names of the macros that may make a directive and that come from the options or
// from the headers that the file includes, or that the file defines through those, with their [stemsOf]. It is the
// prefilter's question, and needs no walk. Do not change the list.
func DirectiveMacros(ctx context.Context, file *source.File, path string, cfg Config, cache *Cache) []string {
	search := cache.searchFor(ctx, cfg, file.Lang().IsFortran())
	var room [16]*header
	headers, known := search.namedHeaders(ctx, room[:0], file.Text(), dirOf(path))
	isNoisy := func(h *header) bool {
		if len(h.includes) == 0 {
			return len(h.makers) > 0
		}
		all := search.surveyOf(ctx, h)
		return all.noisy || all.computed
	}
	if known && len(cfg.Includes) == 0 && !slices.ContainsFunc(cfg.Defines, mayMakeDirective) && !slices.ContainsFunc(headers, isNoisy) {
		return nil
	}
	cfg.Logger = nil
	s := New(ctx, file, path, cfg, cache)
	if known && search != nil {
		key := slices.Concat(cfg.Defines, cfg.Includes)
		for _, h := range headers {
			key = append(key, h.path)
		}
		shared := search.makers.get(ctx, strings.Join(key, "\x00"), func() makersResult {
			reached, complete := search.reach(ctx, append(headers, s.reached...))
			return makersResult{makersOf(reached), complete}
		})
		if shared.complete && !definesThrough(file, shared.makers) {
			return shared.makers
		}
	}
	own := newHeader(path, file)
	reached, complete := search.reachSpelled(ctx, append(slices.Clone(s.reached), own))
	if !complete { // only the lines can tell which headers the macros spell
		for l := range linesOf(file) {
			s.Line(l.span)
		}
		reached, _ = search.reach(ctx, append(s.reached, own))
	}
	return makersOf(reached)
}

type makersResult struct {
	makers   []string
	complete bool
}

// definesThrough reports whether a macro of the file names one of the sorted macros.
func definesThrough(file *source.File, macros []string) bool {
	if len(macros) == 0 {
		return false
	}
	for l := range linesOf(file) {
		if l.kind != lineDefine {
			continue
		}
		for c := (cursor{text: l.macro.text}); c.at < len(c.text); {
			if _, found := slices.BinarySearch(macros, c.name().Text); found {
				return true
			}
		}
	}
	return false
}

// longestInclude is more than any system lets a path have. It keeps a line of many "#include" linear.
const longestInclude = 1 << 13

// includedNames yields the name in each #include of a text, also in a comment, and whether it is quoted. It is empty
// where macros spell it.
func includedNames(text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for rest := range afterHashes(text) {
			if rest == "" || strings.IndexByte("i/\\", rest[0]) < 0 || strings.HasPrefix(rest, "if") {
				continue
			}
			c := cursor{text: rest[:min(len(rest), longestInclude)]}
			if slices.Contains(includeWords, c.next().Text) && !yield(headerName(c.text[c.at:scan.EndOfLogicalLine(c.text, c.at)])) {
				return
			}
		}
	}
}

// namedHeaders appends the headers that matter of those that a text in the folder may include, also in a comment.
func (s *search) namedHeaders(ctx context.Context, headers []*header, text, dir string) (all []*header, known bool) {
	if s == nil {
		return nil, true
	}
	for name, quoted := range includedNames(text) {
		if name == "" {
			return nil, false
		}
		if h := s.find(ctx, dir, name, quoted).header; h != nil && len(h.lines) > 0 {
			headers = append(headers, h)
		}
	}
	return headers, true
}

// reach returns the headers and all that they may include. It is not complete if macros spell an include.
func (s *search) reach(ctx context.Context, from []*header) (all []*header, complete bool) {
	seen := map[*header]bool{nil: true}
	add := func(h *header) {
		if !seen[h] {
			seen[h], all = true, append(all, h)
		}
	}
	for _, h := range from {
		add(h)
	}
	complete = true
	for i := 0; i < len(all); i++ {
		if complete = complete && !all[i].computed; len(all[i].includes) > 0 && s != nil {
			for _, f := range s.linksOf(ctx, all[i]).found {
				add(f.header)
			}
		}
	}
	return all, complete
}

// reachSpelled is like reach, and also follows "#include NAME" to each file that some definition of NAME spells.
func (s *search) reachSpelled(ctx context.Context, from []*header) (all []*header, complete bool) {
	for known := 0; len(from) > known; {
		all, _ = s.reach(ctx, from)
		from, known = all, len(all)
		spelled := map[string][]wanted{}
		for _, h := range all {
			for _, l := range h.includes {
				if l.name == "" && !spellings(spelled, l.rest, all) {
					return nil, false
				}
				for _, w := range spelled[l.rest] {
					if found := s.find(ctx, h.dir, w.name, w.quoted).header; found != nil && !slices.Contains(from, found) {
						from = append(from, found)
					}
				}
			}
		}
	}
	return all, true
}

// spellings stores the files that the operand of an #include may name, by any definitions in the headers. It
// returns false if only expanding it can tell.
func spellings(spelled map[string][]wanted, operand string, headers []*header) bool {
	if _, done := spelled[operand]; done {
		return true
	}
	spelled[operand] = nil
	if name, quoted := headerName(operand); name != "" {
		spelled[operand] = []wanted{{name: name, quoted: quoted}}
		return true
	}
	c := cursor{text: operand}
	name := c.name().Text
	if !isBlank(c.rest()) {
		return false
	}
	for _, h := range headers {
		for i := range h.lines {
			if l := &h.lines[i]; l.kind == lineDefine && l.name == name {
				if !spellings(spelled, l.macro.text, headers) {
					return false
				}
				spelled[operand] = append(spelled[operand], spelled[l.macro.text]...)
			}
		}
	}
	return true
}

// stemsOf returns the starts of a macro's name from which "##" usually builds it: "LOOP_2" has "LOOP_" and "LOOP",
// and "MY_LOOP_STATIC" has "MY_LOOP_" and "MY_LOOP". A first word alone is only the project's prefix, and would match too much.
func stemsOf(name string) []string {
	stem := strings.TrimRight(name, "0123456789")
	if stem == name {
		if stem = name[:strings.LastIndexByte(name, '_')+1]; !strings.Contains(strings.Trim(stem, "_"), "_") {
			return nil
		}
	}
	return []string{stem, cmp.Or(strings.TrimSuffix(stem, "_"), stem)}
}

// makersOf returns the macros of the headers that may make a directive, the stems of their names, and the macros that
// name any of those.
func makersOf(headers []*header) []string {
	var queue []string
	for _, h := range headers {
		queue = append(queue, h.makers...)
	}
	for _, name := range queue {
		queue = append(queue, stemsOf(name)...)
	}
	makers := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if makers[name] {
			continue
		}
		makers[name] = true
		hash := scan.Hash(name)
		for _, h := range headers {
			queue = append(queue, h.users().of(name, hash)...)
		}
	}
	return slices.Sorted(maps.Keys(makers))
}
