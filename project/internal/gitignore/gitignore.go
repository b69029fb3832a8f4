// Package gitignore says which files git ignores, without the git program. It reads .gitignore files,
// .git/info/exclude and the index, since a file that is tracked is never ignored. The user's global list is left
// out, so that everyone gets the same result. All paths are those of an fs.FS.
package gitignore

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Rules are those that hold in one folder. The zero value ignores nothing.
type Rules struct {
	patterns []pattern // the last that matches decides
	repo     *repository
	all      bool // the folder itself is ignored, and no pattern can bring back what it holds
}

// Enter returns the rules for dir, given those for its parent. The function has says whether dir holds an entry.
func (r Rules) Enter(fsys fs.FS, dir string, has func(name string) bool) Rules {
	r.all = r.matches(dir, true)
	if has(".git") {
		r = Rules{repo: openRepository(fsys, dir)}
		r.patterns = parse(readFile(fsys, r.repo.excludeFile), dir)
	}
	if has(".gitignore") {
		r.patterns = slices.Concat(r.patterns, parse(readFile(fsys, path.Join(dir, ".gitignore")), dir))
	}
	return r
}

// Ignores reports whether an entry of the folder is ignored. A folder that holds a tracked file is not.
func (r Rules) Ignores(name string, isDir bool) bool {
	return r.matches(name, isDir) && !r.repo.tracks(name)
}

func (r Rules) matches(name string, isDir bool) bool {
	if r.all {
		return true
	}
	base := path.Base(name)
	for _, p := range slices.Backward(r.patterns) {
		subject := base
		if p.anchored {
			subject = strings.TrimPrefix(name, p.prefix)
		}
		if (isDir || !p.onlyDirs) && strings.HasSuffix(subject, p.tail) && strings.HasPrefix(subject, p.head) && doublestar.MatchUnvalidated(p.glob, subject) {
			return !p.negated
		}
	}
	return false
}

// pattern is a line of a .gitignore file.
type pattern struct {
	glob                        string // in doublestar's syntax
	head, tail                  string // the plain text at its ends, which rules out most names at once
	prefix                      string // that of the paths in the file's folder
	negated, anchored, onlyDirs bool
}

// toGlob spells in doublestar's syntax what git reads differently: braces are plain, and classes have names.
var toGlob = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, `\[`, `\[`, "{", `\{`, "}", `\}`, "[]", `[\]`,
	"[:alpha:]", "a-zA-Z", "[:digit:]", "0-9", "[:alnum:]", "a-zA-Z0-9", "[:lower:]", "a-z", "[:upper:]", "A-Z",
	"[:xdigit:]", "0-9a-fA-F", "[:space:]", " \t", "[:blank:]", " \t")

func parse(text, dir string) (patterns []pattern) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = trimSpaces(strings.TrimRight(line, "\r\n"))
		if line == "" || line[0] == '#' {
			continue
		}
		p := pattern{prefix: prefixOf(dir)}
		line, p.negated = strings.CutPrefix(line, "!")
		line, p.onlyDirs = strings.CutSuffix(line, "/")
		p.anchored = strings.Contains(line, "/")
		for strings.Contains(line, "***") {
			line = strings.ReplaceAll(line, "***", "**")
		}
		if strings.HasSuffix(line, "/**") { // what the folder holds, but not the folder
			line += "/*"
		}
		if p.glob = toGlob.Replace(strings.TrimPrefix(line, "/")); doublestar.ValidatePattern(p.glob) {
			p.head, p.tail = plainEnds(p.glob)
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// plainEnds returns what all the names that match a glob start and end with. A slash beside "**" may match nothing.
func plainEnds(glob string) (head, tail string) {
	const special = `*?[]{}\/`
	return glob[:strings.IndexAny(glob+"*", special)], glob[strings.LastIndexAny(glob, special)+1:]
}

// trimSpaces drops the spaces at the end of a line, but for one that a backslash quotes.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); backslashes%2 == 1 && trimmed != line {
		return trimmed + " "
	}
	return trimmed
}

func prefixOf(dir string) string {
	if dir == "." {
		return ""
	}
	return dir + "/"
}

// readFile returns "" for a file that cannot be read, as git takes it, and never waits on a pipe.
func readFile(fsys fs.FS, name string) string {
	if info, err := fs.Stat(fsys, name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, _ := fs.ReadFile(fsys, name)
	return string(content)
}
