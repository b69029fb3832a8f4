// Ompfront reads the OpenMP directives of C, C++ and Fortran files: it checks them, lists them, says which
// variants are chosen on which device, lowers metadirectives and formats directives.
//
// Usage:
//
//	ompfront COMMAND [FLAGS] [PATH...]
//
// Run "ompfront --help" for the commands, and "ompfront COMMAND --help" for the flags of one.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

// cli lists the commands.
type cli struct {
	Check   checkCmd   `cmd:"" help:"Report errors and likely mistakes."`
	Parse   parseCmd   `cmd:"" help:"List each directive with its category, clauses and statement."`
	Resolve resolveCmd `cmd:"" help:"Say which variant each metadirective and each call becomes, on each target."`
	Lower   lowerCmd   `cmd:"" help:"Turn metadirectives into plain OpenMP, for any compiler."`
	Fmt     fmtCmd     `cmd:"" help:"Give directives canonical spacing and wrapping."`
	Explain explainCmd `cmd:"" help:"Describe a diagnostic code, a directive or a clause."`
	Targets targetsCmd `cmd:"" help:"List the targets that --target and --device take."`
	Version versionCmd `cmd:"" help:"Print the version."`
}

// grace is how long an interrupted command may take to stop by itself. It may be deep in a huge file, or waiting
// for a pager to read.
const grace = 200 * time.Millisecond

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	a := newApp(ctx, os.Stdin, os.Stdout, os.Stderr, os.Getenv)
	context.AfterFunc(ctx, func() {
		stop() // a second Ctrl-C ends the command at once
		time.Sleep(grace)
		a.saving.Lock()
		os.Exit(exitInterrupted)
	})
	// A tree leaves much garbage and little live data, so the collector would run all the time. Memory that is
	// counted but never touched spaces its runs by a fixed amount, where a higher GOGC would multiply a large file's.
	ballast := make([]byte, 48<<20)
	status := run(a, os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

// run carries out one call and returns its exit status.
func run(a *app, args []string) int {
	exited := false
	parser := kong.Must(&cli{}, kong.Name("ompfront"), kong.Writers(a.stdout, a.stderr), kong.Exit(func(int) { exited = true }),
		kong.Description("Reads OpenMP in C, C++ and Fortran, with no compiler and no build."))
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case len(args) == 1 && args[0] == "--version":
		args = []string{"version"}
	}
	call, err := parser.Parse(args)
	switch {
	case exited: // help was printed
	case err != nil:
		a.complain(exitTrouble, "%v; see `ompfront --help`", err)
	default:
		err = call.Run(a)
		if err != nil && a.ctx.Err() == nil && !errors.Is(err, syscall.EPIPE) {
			a.complain(exitTrouble, "%v", err)
		}
	}
	if err := a.stdout.Flush(); err != nil && !errors.Is(err, syscall.EPIPE) && a.status < exitTrouble {
		a.complain(exitTrouble, "%v", err)
	}
	if a.ctx.Err() != nil {
		return exitInterrupted
	}
	return a.status
}
