package project

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"sync"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/project/internal/walk"
)

// Files yields the source files that the paths stand for, or with no path all below the project's folder. They are
// parsed in parallel, and yielded in the order of the paths and then of the names.
//
// A file that cannot be read is yielded as an error that names it, and the rest still follow. A broken configuration
// is yielded once, as a [*ConfigError]. Errors in the source are no such thing: they are in a file's Diagnostics. If
// ctx ends, its error comes last.
func (p *Project) Files(ctx context.Context, paths ...string) iter.Seq2[*File, error] {
	return each(ctx, p, paths, func(ctx context.Context, f *File) (*File, error) { return f.parse(ctx, f.saved) })
}

// Map calls work for each file that [Project.Files] would yield, for several at once, and yields the results in the
// files' order. An error or a panic of work is yielded after the file's name, beside any result.
//
// The tree is only lent, as by [parser.Loader.Borrow]: a result may hold diagnostics and strings, but no node.
func Map[T any](ctx context.Context, p *Project, paths []string, work func(*File) (T, error)) iter.Seq2[T, error] {
	return each(ctx, p, paths, func(ctx context.Context, f *File) (result T, err error) {
		err = f.loader.Borrow(ctx, f.saved, f.path, f.options, func(tree *ast.File) (err error) {
			f.File = tree
			result, err = work(f)
			return err
		})
		return result, err
	})
}

// ahead is how many files may be finished while an earlier one is not.
const ahead = 256

// task is one file on its way from the walk, through a worker, to the caller.
type task[T any] struct {
	walk.Entry
	command compileCommand
	result  T
	done    chan struct{}
}

// each gives process the files as they are before they are parsed.
func each[T any](outer context.Context, p *Project, paths []string, process func(context.Context, *File) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		s := p.current()
		system := p.files
		if isFolder := func(path string) bool { return walk.Named(p.files, path).Mode.IsDir() }; len(paths) == 0 || slices.ContainsFunc(paths, isFolder) {
			system = system.Remembering() // A walk reads most files several times: as sources, as headers and for the index.
		}
		loader := newLoader(system, s)
		indexes := &indexes{tables: new(memo[*tables]), indexUse: indexUse{system, mostBytesOfRun}}
		ctx, cancel := context.WithCancel(outer)
		var workers sync.WaitGroup
		defer workers.Wait()
		defer cancel()
		ordered, todo := make(chan *task[T], ahead), make(chan *task[T], ahead)
		passedOver := map[string]int{}
		opts := walk.Options{NoIgnore: s.NoIgnore, Excludes: s.excludes, Stdin: s.Stdin != nil, PassedOver: passedOver}
		workers.Go(func() {
			defer close(ordered)
			defer close(todo)
			for entry := range walk.Files(system, paths, opts) {
				t := &task[T]{Entry: entry, done: make(chan struct{})}
				select {
				case ordered <- t:
					todo <- t
				case <-ctx.Done():
					return
				}
			}
		})
		for range runtime.GOMAXPROCS(0) {
			workers.Go(func() {
				for t := range todo {
					t.Err = recovering(func() error {
						f, err := p.prepare(ctx, s, system, loader, indexes, t.Entry)
						if err == nil {
							t.command = f.command
							t.result, err = process(ctx, f)
						}
						return err
					})
					close(t.done)
				}
			})
		}
		covered := coverage{matched: map[string]bool{}}
		if !yieldInOrder(ctx, ordered, s.Remark, &covered, yield) {
			return
		}
		if outer.Err() != nil {
			yield(*new(T), outer.Err())
			return
		}
		covered.report(s.Options, passedOver)
	}
}

// yieldInOrder returns false if yield does.
func yieldInOrder[T any](ctx context.Context, tasks <-chan *task[T], remark func(error), covered *coverage, yield func(T, error) bool) bool {
	blamed := map[string]bool{} // the configuration files whose faults were yielded
	for t := range tasks {
		if <-t.done; ctx.Err() != nil {
			break
		}
		covered.add(t.Name, t.command)
		err := blame(t.Entry, t.Err)
		if _, isRemark := errors.AsType[walk.Remark](err); isRemark {
			if remark != nil {
				remark(err)
			}
			if err = nil; !errors.Is(t.Err, ErrOutside) { // which comes with a result
				continue
			}
		}
		if fault, ok := errors.AsType[*ConfigError](err); ok {
			if blamed[fault.Path] {
				continue
			}
			blamed[fault.Path] = true
		}
		if errors.Is(err, errBinary) && !t.Named {
			covered.binaries++
		} else if !yield(t.result, err) {
			return false
		}
	}
	return true
}

// recovering turns a panic into an error, so that one bad file never stops the rest.
func recovering(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error, please report it: %v", cause)
		}
	}()
	return do()
}

// blame puts a file's name before an error, unless the fault is its configuration's.
func blame(e walk.Entry, err error) error {
	if _, isConfig := errors.AsType[*ConfigError](err); err == nil || isConfig {
		return err
	}
	return fmt.Errorf("%s: %w", e.Name, err)
}
