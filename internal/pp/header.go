package pp

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/ompfront/ompfront/internal/namehash"
	"github.com/ompfront/ompfront/internal/scan"
	"github.com/ompfront/ompfront/source"
)

// header is what matters of an included file. It never changes, and all the files of a run share it.
type header struct {
	path, dir string
	guard     string // the macro that keeps it from being read twice, or ""
	lines     []line // those that change macros or include, with the conditionals around them
	includes  []*line
	names     []uint64 // the hashes of the names that it changes
	makers    []string // the macros whose own text may make a directive
	// users lists, for each name, the macros whose text holds it.
	users func() map[string][]string
}

// onceName is the guard of a file with "#pragma once". No macro can have this name.
func onceName(path string) string { return "#" + path }

func newHeader(name string, file *source.File) *header {
	h := &header{path: name, dir: path.Dir(name)}
	lines := slices.Collect(linesOf(file))
	h.guard = guardOf(slices.Values(lines))
	if h.guard != "" {
		lines = slices.DeleteFunc(lines, func(l line) bool { return l.kind == linePragma || l.kind == lineOnce })
		lines = lines[1 : len(lines)-1]
	} else if slices.ContainsFunc(lines, func(l line) bool { return l.kind == lineOnce }) {
		h.guard = onceName(name)
		lines = slices.Insert(lines, 0, line{kind: lineDefine, name: h.guard, macro: predefined})
	}
	h.index(prune(lines))
	return h
}

// optionsHeader turns -D and -U into the lines that they stand for.
func optionsHeader(cfg Config) *header {
	lines := make([]line, 0, len(cfg.Defines)+len(cfg.Undefines))
	for _, option := range cfg.Defines {
		head, value, hasValue := strings.Cut(option, "=")
		if !hasValue {
			value = "1"
		}
		c := cursor{text: head + " " + value}
		if name := c.name().Text; name != "" {
			lines = append(lines, line{kind: lineDefine, name: name, macro: &macro{text: c.rest()}})
		}
	}
	for _, name := range cfg.Undefines {
		lines = append(lines, line{kind: lineUndef, name: strings.TrimSpace(name)})
	}
	h := &header{}
	h.index(lines)
	return h
}

// mayMatter reports whether some "#" is followed by what may be define, undef, include or a pragma on macros.
func mayMatter(text string) bool {
	for {
		_, rest, found := strings.Cut(text, "#")
		if !found {
			return false
		}
		text = strings.TrimLeft(rest, " \t")
		if word := text[:min(len(text), 2)]; word != "if" && word != "el" && word != "en" && !strings.HasPrefix(text, "pragma omp") {
			return true
		}
	}
}

// prune keeps the lines that change macros or include, and the conditionals that hold such lines. It drops
// those under "#if 0".
func prune(lines []line) []line {
	type group struct {
		start         int
		matters, zero bool
	}
	var kept []line
	groups, zeros := []group{{}}, 0
	for _, l := range lines {
		top := &groups[len(groups)-1]
		if l.kind.isConditional() && l.kind != lineIf && top.zero {
			top.zero, zeros = false, zeros-1
		}
		switch {
		case l.kind == lineIf:
			c := cursor{text: l.rest}
			zero := c.next().Text == "0" && isBlank(c.rest())
			if groups = append(groups, group{start: len(kept), zero: zero}); zero {
				zeros++
			}
		case l.kind.isConditional() && len(groups) == 1:
			continue
		case l.kind == lineEndif:
			if groups = groups[:len(groups)-1]; !top.matters {
				kept = kept[:top.start]
				continue
			}
			groups[len(groups)-1].matters = true
		case l.kind.isConditional():
		case zeros == 0 && lineDefine <= l.kind && l.kind <= linePop:
			top.matters = true
		default:
			continue
		}
		kept = append(kept, l)
	}
	return kept
}

func (h *header) index(lines []line) {
	h.lines = lines
	for i := range lines {
		l := &lines[i]
		l.tokens = scan.Tokens(nil, l.operand(), 0, source.CPP)
		switch {
		case l.kind == lineInclude:
			h.includes = append(h.includes, l)
		case !l.kind.isConditional():
			h.names = append(h.names, namehash.Of(l.name))
		}
		if l.kind == lineDefine && l.macro.mayMakeDirective() {
			h.makers = append(h.makers, l.name)
		}
	}
	h.users = sync.OnceValue(h.findUsers)
}

// operand returns the text of a line that is to be expanded: that of an #if or of a computed include.
func (l *line) operand() string {
	if l.name == "" && (l.kind == lineIf || l.kind == lineElif || l.kind == lineInclude) {
		return l.rest
	}
	return ""
}

func (h *header) findUsers() map[string][]string {
	users := map[string][]string{}
	for _, l := range h.lines {
		if l.kind != lineDefine {
			continue
		}
		for c := (cursor{text: l.macro.text}); c.at < len(c.text); {
			if name := c.name().Text; name != "" {
				users[name] = append(users[name], l.name)
			}
		}
	}
	return users
}
