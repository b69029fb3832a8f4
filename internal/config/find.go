package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
)

// Project is what surrounds a folder.
type Project struct {
	// Root is the nearest folder upward that holds a configuration file or .git, or "" if there is none.
	Root string
	// Config is the nearest configuration file upward. With none it is empty, but not nil.
	Config *Config
}

// Finder looks at each folder once. It is safe for parallel use, and its zero value is ready.
type Finder struct {
	folders sync.Map // of func() (Project, error)
}

// Find returns the project of a folder, whose name is absolute and clean. All the folders under one broken file
// give the very same error, so it can be reported once.
func (f *Finder) Find(dir string) (Project, error) {
	find, ok := f.folders.Load(dir)
	if !ok {
		find, _ = f.folders.LoadOrStore(dir, sync.OnceValues(func() (Project, error) { return f.look(dir) }))
	}
	return find.(func() (Project, error))()
}

func (f *Finder) look(dir string) (project Project, err error) {
	path := filepath.Join(dir, Name)
	if _, absent := os.Lstat(path); absent == nil {
		c, err := load(path)
		return Project{dir, c}, err
	}
	if parent := filepath.Dir(dir); parent == dir {
		project.Config = new(Config)
	} else {
		project, err = f.Find(parent)
	}
	if _, absent := os.Lstat(filepath.Join(dir, ".git")); absent == nil {
		project.Root = dir
	}
	return project, err
}

const maxBytes = 1 << 20

func load(path string) (*Config, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &Error{path, 1, errors.New("this is not a regular file")}
	case info.Size() > maxBytes:
		return nil, &Error{path, 1, fmt.Errorf("the file is larger than %d MiB", maxBytes>>20)}
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, content)
}
