//go:build unix

package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/ompfront/ompfront/internal/cli"
)

const barrier = "void f(void) {\n#pragma omp barrier\n}\n"

func TestControlCharactersNeverReachTheOutput(t *testing.T) {
	const escape = "\x1b[2J\x07\u009b"
	inFolder(t, map[string]string{"a" + escape + ".c": "void f(int n) {\n#pragma omp error message(\"" + escape + "\") " + escape + "\n" +
		"#pragma omp metadirective when(device={isa(\"" + escape + "\")}: error message(\"" + escape + "\"))\n}\n"})
	for _, args := range []string{
		"check", "check --format json", "check --format sarif", "check --format github", "parse", "parse --format json",
		"parse --format dot", "resolve", "resolve --explain", "resolve --format json", "fmt -l", "check no" + escape,
	} {
		stdout, stderr, _ := call(t, strings.Fields(args)...)
		if strings.ContainsAny(stdout+stderr, "\x1b\x07\u009b") {
			t.Errorf("%q wrote %q", args, stdout+stderr)
		}
	}
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestOutputThatCannotBeWritten(t *testing.T) {
	inFolder(t, map[string]string{"a.c": strings.Repeat(barrier, 5000)})
	for cause, want := range map[error]string{syscall.EPIPE: "", syscall.ENOSPC: "ompfront: " + syscall.ENOSPC.Error() + "\n"} {
		var stderr bytes.Buffer
		run(t.Context(), []string{"parse"}, nil, failingWriter{cause}, &stderr, noEnv)
		if stderr.String() != want {
			t.Errorf("%v: got %q, want %q", cause, stderr.String(), want)
		}
	}
}

func TestInterruptEndsAWaitForInputQuietly(t *testing.T) {
	stdin, feed := io.Pipe()
	defer feed.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		_, _ = io.WriteString(feed, barrier) // returns once the command is reading
		interrupt()
	}()
	var output bytes.Buffer
	if status := run(ctx, []string{"check", "-"}, stdin, &output, &output, noEnv); status != cli.ExitInterrupted || output.Len() > 0 {
		t.Errorf("exit %d, with %q", status, output.String())
	}
}

func TestDiffQuotesANameWithALineBreak(t *testing.T) {
	inFolder(t, map[string]string{"a\nb.c": strings.Replace(barrier, " omp", "  omp", 1)})
	if stdout, _, _ := call(t, "fmt", "--diff"); !strings.HasPrefix(stdout, `--- "a/a\nb.c"`+"\n"+`+++ "b/a\nb.c"`+"\n") {
		t.Errorf("got %q", stdout)
	}
}

func TestWhatIsPassedOverIsNoFailure(t *testing.T) {
	inFolder(t, map[string]string{".gitignore": "b.c", "a.c": barrier, "b.c": barrier})
	if err := os.Symlink("nowhere.c", "c.c"); err != nil {
		t.Fatal(err)
	}
	for args, count := range map[string]string{"check": "1 file (1 more passed over)", "check --no-ignore": "2 files"} {
		want := "ompfront: c.c: the link leads nowhere, and is skipped\nno findings in " + count + "\n"
		if _, stderr, status := call(t, strings.Fields(args)...); stderr != want || status != 0 {
			t.Errorf("%s: got %q and exit %d", args, stderr, status)
		}
	}
}

func TestWritingDoesNotDependOnTheOrderOfFiles(t *testing.T) {
	const user = "#include \"a.h\"\nvoid f(void) {\n" +
		"#pragma omp metadirective when(implementation={requires(unified_shared_memory)}: barrier) otherwise(taskwait)\n}\n"
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, names := range []string{"a.h b.c", "b.c a.h"} {
		inFolder(t, map[string]string{
			"a.h": "#pragma omp metadirective when(implementation={vendor(gnu)}: requires unified_shared_memory)\n", "b.c": user,
		})
		for run, want := range []string{user, "#include \"a.h\"\n" + barrier} {
			call(t, strings.Fields("lower --vendor gnu -w "+names)...)
			if got, _ := os.ReadFile("b.c"); string(got) != want {
				t.Errorf("%s: run %d gives:\n%s", names, run+1, got)
			}
		}
	}
}
