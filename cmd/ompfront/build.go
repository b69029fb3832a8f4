package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/internal/suggest"
	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/resolve"
	"github.com/ompfront/ompfront/selector"
	"github.com/ompfront/ompfront/source"
)

// buildFlags describes the build. The commands that select variants embed it.
type buildFlags struct {
	Target      []string `group:"Build" placeholder:"NAME" help:"Compile for this target; see 'ompfront targets'. The first CPU is the host."`
	Vendor      string   `group:"Build" placeholder:"NAME" help:"The compiler's vendor, such as gnu or llvm."`
	Requires    []string `group:"Build" placeholder:"CLAUSE" help:"A clause of 'requires' that the compiler's flags imply."`
	TargetTrait string   `group:"Build" placeholder:"WHEN" help:"Give a declare target function the target trait 'always' (the default), or only when 'offloaded'."`
}

// build looks up what the flags name.
func (f buildFlags) build(targets *resolve.Catalog) (b resolve.Build, err error) {
	for _, name := range f.Target {
		t, err := targets.Find(name)
		if err != nil {
			return b, err
		}
		b.Targets = append(b.Targets, t)
	}
	if b.Vendor, err = vendorOf(f.Vendor); err != nil {
		return b, err
	}
	for _, text := range f.Requires {
		d, err := parser.ParseDirective("requires "+text, parser.Options{Lang: source.C})
		if found, ok := errors.AsType[source.Diagnostics](err); ok {
			return b, fmt.Errorf("--requires %s: %s", text, found[0].Message)
		} else if err != nil || d.HasOpaque() {
			return b, fmt.Errorf("--requires %s: this is no clause of 'requires'", text)
		}
		for _, c := range d.Clauses {
			b.Requires = append(b.Requires, c.String())
		}
	}
	if err := b.TargetTrait.UnmarshalText([]byte(cmp.Or(f.TargetTrait, resolve.Always.String()))); err != nil {
		return b, fmt.Errorf("--target-trait: %w", err)
	}
	return b, nil
}

// project is the build of the files that share a root and a configuration.
type project struct {
	targets *resolve.Catalog
	build   resolve.Build
	broken  error // the faults of target files, if they did not stop the build
	err     error
	told    bool
}

// projects makes each project's build once. It is safe for parallel use.
type projects struct {
	app   *app
	flags buildFlags
	mutex sync.Mutex
	byDir map[string]*project
}

func (a *app) projects(flags buildFlags) *projects {
	return &projects{app: a, flags: flags, byDir: map[string]*project{}}
}

func (ps *projects) at(root string) *project {
	ps.mutex.Lock()
	defer ps.mutex.Unlock()
	p := ps.byDir[root]
	if p == nil {
		p = &project{}
		p.targets, p.broken = resolve.NewCatalog(ps.app.targetFolders(root)...)
		p.build, p.err = ps.flags.build(p.targets)
		ps.byDir[root] = p
	}
	return p
}

// of returns the project of a file. It returns nil if the build is wrong, which ends the command at that file.
func (ps *projects) of(u *unit) *project {
	p := ps.at(".")
	u.then = func() error { return ps.report(p) }
	if p.err != nil {
		return nil
	}
	return p
}

// report names the project's broken target files, once, and returns what is wrong with its build.
func (ps *projects) report(p *project) error {
	if !p.told {
		for _, err := range faultsOf(p.broken) {
			if !errors.Is(p.err, err) {
				ps.app.complain(0, "%v (this file is skipped)", err)
			}
		}
	}
	p.told = true
	return p.err
}

func faultsOf(joined error) []error {
	if all, ok := joined.(interface{ Unwrap() []error }); ok {
		return all.Unwrap()
	}
	return nil
}

// vendorOf refuses a slip, but takes a vendor that is merely new.
func vendorOf(name string) (string, error) {
	known := selector.StandardNames(directives.TraitVendor)
	if name == "" || slices.Contains(known, name) {
		return name, nil
	}
	lower := strings.ToLower(name)
	byCompiler := map[string]string{"gcc": "gnu", "gfortran": "gnu", "clang": "llvm", "flang": "llvm"}
	if near := cmp.Or(byCompiler[lower], suggest.Nearest(lower, slices.Values(known))); near != "" {
		return "", fmt.Errorf("unknown vendor %q; did you mean %s?", name, near)
	}
	return name, nil
}

// targetFolders returns the places that may hold target files for a project, in the order searched.
func (a *app) targetFolders(root string) []resolve.Folder {
	names := slices.DeleteFunc(filepath.SplitList(a.getenv("OMPFRONT_TARGET_PATH")), func(name string) bool { return name == "" })
	names = append(names, filepath.Join(root, ".ompfront", "targets"))
	if executable, err := executable(); err == nil {
		names = append(names, filepath.Join(filepath.Dir(executable), "ompfront-targets"))
	}
	folders := make([]resolve.Folder, len(names))
	for i, name := range names {
		folders[i] = resolve.Folder{Name: name, FS: os.DirFS(name)}
	}
	return folders
}

// executable returns the command's own file, past any links.
func executable() (string, error) {
	name, err := os.Executable()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(name)
}
