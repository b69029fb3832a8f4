package checker

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/ompfront/ompfront/internal/cli"
	"github.com/ompfront/ompfront/project"
	"github.com/ompfront/ompfront/source"
)

// An unsafe fix of a header or a module may change what its users need: once "threadprivat(t)" is corrected, no
// user may get "private(t)". So such files are fixed first, and their users are checked against the new text.

// fixImported fixes and reports the files that have unsafe fixes and that others import. It returns their absolute names.
func (c *run) fixImported() (done map[string]bool, err error) {
	if !c.UnsafeFixes || !c.Fix && !c.Diff || c.StdinFilename != "" || slices.Contains(c.Paths, "-") {
		return nil, nil
	}
	opts := c.options()
	opts.Remark = nil // the walk over all files gives those
	quiet, err := project.Open(".", opts)
	if err != nil {
		return nil, err
	}
	done = map[string]bool{}
	for _, names := range fixOrder(c.survey(quiet)) {
		if err := c.app.EachFileOf(quiet, names, c.file); err != nil {
			return nil, err
		}
		for _, name := range names {
			done[absolute(name)] = true
			if text, isUnsaved := c.proposed.Load(name); isUnsaved {
				quiet.SetText(name, text.(string))
				c.project.SetText(name, text.(string))
			}
		}
	}
	return done, nil
}

// surveyed is what the order of fixing needs to know of a file.
type surveyed struct {
	name, abs    string
	hasUnsafeFix bool
	imports      map[string]bool // by absolute name, also the indirect ones
}

// survey checks the files without reporting. It passes over those that fail, which are reported later.
func (c *run) survey(p *project.Project) (files []surveyed) {
	for file, err := range project.Map(c.app.Ctx, p, c.Paths, func(f *project.File) (surveyed, error) {
		found, err := c.checker.Check(c.app.Ctx, f)
		file := surveyed{name: f.Source.Name(), abs: absolute(f.Source.Name()), imports: map[string]bool{}}
		file.hasUnsafeFix = slices.ContainsFunc(found, func(d source.Diagnostic) bool { return d.Fix != nil && !d.Fix.Safe })
		for line := range f.Host.AllImports() {
			if imported := line.File(); imported != nil && absolute(imported.Source.Name()) != file.abs {
				file.imports[absolute(imported.Source.Name())] = true
			}
		}
		return file, err
	}) {
		if err == nil {
			files = append(files, file)
		}
	}
	return files
}

// fixOrder returns the names of the imported files that have unsafe fixes, in groups of which each imports only from
// earlier ones, unless files import each other.
func fixOrder(files []surveyed) (groups [][]string) {
	imported, waiting := map[string]bool{}, map[string]bool{}
	for _, f := range files {
		maps.Copy(imported, f.imports)
	}
	files = slices.DeleteFunc(files, func(f surveyed) bool { return !f.hasUnsafeFix || !imported[f.abs] })
	for _, f := range files {
		waiting[f.abs] = true
	}
	mustWait := func(f surveyed) bool {
		for name := range f.imports {
			if waiting[name] {
				return true
			}
		}
		return false
	}
	for len(files) > 0 {
		ready := slices.DeleteFunc(slices.Clone(files), mustWait)
		if len(ready) == 0 {
			ready = files[:1]
		}
		var names []string
		for _, f := range ready {
			names, waiting[f.abs] = append(names, f.name), false
		}
		groups, files = append(groups, names), slices.DeleteFunc(files, func(f surveyed) bool { return !waiting[f.abs] })
	}
	return groups
}

// remaining returns the work for each file that is not done.
func (c *run) remaining(done map[string]bool) func(*cli.Unit) error {
	return func(u *cli.Unit) error {
		if len(done) > 0 && done[absolute(u.File.Source.Name())] {
			return nil
		}
		return c.file(u)
	}
}

// absolute returns one name for all the ways to spell a file's.
func absolute(name string) string {
	if abs, err := filepath.Abs(name); err == nil {
		return abs
	}
	return name
}
