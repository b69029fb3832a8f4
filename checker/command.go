package checker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/kong"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/internal/cli"
	"github.com/ompfront/ompfront/internal/codes"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/lint"
	"github.com/ompfront/ompfront/project"
	"github.com/ompfront/ompfront/report"
	"github.com/ompfront/ompfront/rewrite"
)

// Summary is the line that opens the command's help.
const Summary = "Report errors and likely mistakes."

// Main runs "ompfront check" on the process's arguments, with these rules beside the built-in ones, and exits.
func Main(rules ...lint.Rule) {
	name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	c := Command{Name: name, Rules: rules, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv}
	cli.Main(func(ctx context.Context) int { return c.Run(ctx, os.Args[1:]) })
}

// Command is what [Main] runs. A stream or an environment that is nil is empty.
type Command struct {
	Name           string // as the user calls it, for help and messages
	Rules          []lint.Rule
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
}

// Run carries out one call in the working folder, and returns its exit status.
func (c Command) Run(ctx context.Context, args []string) int {
	if c.Getenv == nil {
		c.Getenv = func(string) string { return "" }
	}
	a := cli.New(ctx, cmp.Or[io.Reader](c.Stdin, strings.NewReader("")), cmp.Or(c.Stdout, io.Discard), cmp.Or(c.Stderr, io.Discard), c.Getenv)
	return a.Run(cmp.Or(c.Name, "check"), &flags{rules: c.Rules}, args, kong.Description(Summary))
}

type flags struct {
	cli.InputFlags
	StdinFilename string             `group:"Reading" placeholder:"NAME" help:"Check standard input as if it were the file NAME."`
	Std           directives.Version `placeholder:"VERSION" help:"Hold the code to one version of OpenMP, such as 5.2."`
	MinVersion    bool               `xor:"fix,diff,statistics,write" help:"Print the lowest version of OpenMP that the code needs, and why."`
	Compiler      string             `placeholder:"NAME" help:"Warn of what gcc-12, gcc-16, clang-22 or flang-22 rejects, ignores or selects wrongly."`
	Target        []string           `placeholder:"NAME" help:"With --compiler, judge its choices on this target; see 'ompfront targets'."`
	Select        []string           `placeholder:"CODES" help:"Report only these codes; 'default' and 'all' stand for many."`
	Ignore        []string           `placeholder:"CODES" help:"Leave out these codes."`
	Strict        bool               `help:"Exit with 1 on warnings too."`
	Fix           bool               `xor:"fix" help:"Make the fixes that keep the meaning, and report what is left."`
	UnsafeFixes   bool               `help:"With --fix or --diff, also make the fixes that may change the meaning."`
	Diff          bool               `xor:"diff" help:"Show what --fix would change, and change nothing."`
	Format        string             `enum:"text,json,sarif,github" default:"text" help:"Write text, json (one object a line), sarif or github (annotations)."`
	Statistics    bool               `xor:"statistics" help:"Count the findings by code, in place of listing them."`

	Baseline      string `group:"Baseline" xor:"baseline" placeholder:"FILE" help:"Report only the findings that are not in this file."`
	NoBaseline    bool   `group:"Baseline" xor:"baseline" help:"Also report the findings that the configuration's baseline accepts."`
	WriteBaseline string `group:"Baseline" xor:"write" placeholder:"FILE" help:"Accept all present findings, by writing them to this file."`

	rules []lint.Rule
}

// validate refuses flags that cannot work together, beyond those that the xor tags name.
func (c *flags) validate() error {
	readsStdin := slices.Contains(c.Paths, "-")
	switch {
	case c.Diff && c.Format != "text":
		return errors.New("--diff writes a diff, so it takes no --format")
	case c.Diff && c.Statistics:
		return errors.New("--diff writes a diff, so it takes no --statistics")
	case (c.Statistics || c.MinVersion) && c.Format != "text" && c.Format != "json":
		return errors.New("--statistics and --min-version write text or json")
	case c.StdinFilename != "" && !readsStdin:
		return errors.New("--stdin-filename names standard input, so give the path - or none")
	case c.Fix && !c.Diff && readsStdin:
		return errors.New("--fix cannot rewrite standard input; use --diff")
	case c.WriteBaseline != "" && (c.Fix || c.Diff):
		return errors.New("--write-baseline records the files as they are, so it takes no --fix or --diff")
	case c.WriteBaseline != "" && readsStdin && c.StdinFilename == "":
		return errors.New("--write-baseline needs a name for standard input; give --stdin-filename")
	}
	return nil
}

// run is one call of the command.
type run struct {
	*flags
	app        *cli.App
	project    *project.Project
	checker    Checker
	report     *report.Writer
	update     *baselineUpdate // nil without --write-baseline
	proposed   sync.Map        // with --diff, from a file's name to its fixed text
	statistics report.Statistics
	fixed      int
	passedOver int
}

func (c *flags) Run(a *cli.App) error {
	if c.StdinFilename != "" && len(c.Paths) == 0 {
		c.Paths = []string{"-"}
	}
	rules := lint.Options{Std: c.Std, Compiler: c.Compiler, Select: c.Select, Ignore: c.Ignore, Rules: c.rules}
	if err := cmp.Or(rules.Validate(), c.validate()); err != nil {
		return err
	}
	r := &run{flags: c, app: a, checker: Checker{Options: rules, Builds: a.Builds()},
		report: report.NewWriter(a.Stdout, report.Format(c.Format))}
	r.checker.Builds.Override.Targets = c.Target
	if err := r.open(); err != nil {
		return err
	}
	if c.MinVersion {
		return r.minVersion()
	}
	if err := r.openBaseline(); err != nil {
		return err
	}
	done, err := r.fixImported()
	if err != nil {
		return err
	}
	if err := a.EachFileOf(r.project, c.Paths, r.remaining(done)); err != nil {
		return err
	}
	return r.close()
}

func (c *run) options() project.Options {
	opts := c.app.Options(c.InputFlags)
	if !c.MinVersion {
		opts.Std, opts.AnyVersion = c.Std, false
	}
	return opts
}

// open opens the project. With --stdin-filename, standard input becomes the unsaved text of that file, so that it
// has the file's language, configuration, headers and baseline entries.
func (c *run) open() (err error) {
	opts := c.options()
	opts.PassedOver = func(files int) { c.passedOver = files }
	if c.project, err = project.Open(".", opts); err != nil || c.StdinFilename == "" {
		return err
	}
	text, err := limit.Read(c.app.Stdin, limit.FileBytes) // the parser refuses what is past the limit
	if err != nil {
		return fmt.Errorf("standard input: %w", err)
	}
	c.project.SetText(c.StdinFilename, text)
	for i, path := range c.Paths {
		if path == "-" {
			c.Paths[i] = c.StdinFilename
		}
	}
	return nil
}

func (c *run) openBaseline() (err error) {
	switch {
	case c.WriteBaseline != "":
		c.checker.Baseline = new(Baseline)
		c.update, err = updateBaseline(c.project, c.WriteBaseline)
	case c.NoBaseline:
		c.checker.Baseline = new(Baseline)
	case c.Baseline != "":
		c.checker.Baseline, err = ReadBaseline(c.project, c.Baseline)
	}
	return err
}

func (c *run) file(u *cli.Unit) error {
	if build := c.checker.Builds.For(u.File.Config); len(c.Target) > 0 && build.Err != nil {
		u.Then = func() error { return build.Err }
		return nil //nolint:nilerr // From Then it ends the command, as it would be the same for each file.
	}
	compared, err := c.checker.compare(c.app.Ctx, u.File)
	if err != nil {
		return err
	}
	if c.update != nil {
		path := u.File.PathFrom(c.WriteBaseline)
		u.Then = func() error {
			c.update.set(path, compared.entries)
			return nil
		}
		return nil
	}
	result := project.Checked{File: u.File, Findings: compared.fresh}
	if c.Fix || c.Diff {
		// If the fixes cannot be made, the file's findings are still reported beside the reason.
		result, err = c.fix(u, result)
	}
	batch := report.Style{Format: report.Format(c.Format), Color: c.app.OutColor}.Render(result.Findings, result.File.Host)
	batch.Tally.Accepted, batch.Tally.Obsolete = compared.accepted, compared.obsolete
	if batch.Tally.Errors > 0 || batch.Tally.Warnings > 0 && (c.Strict || u.File.Config.Strict) {
		u.Status = cli.ExitErrors
	}
	if c.Diff || c.Statistics {
		batch.Bytes = nil
	}
	found, fixed := result.Findings, result.Fixes
	u.Then = func() error {
		c.fixed += fixed
		c.statistics.Add(found)
		return c.report.Write(batch)
	}
	return err
}

// fix makes the fixes, and saves the file or shows the change. It returns the file as it now stands on disk.
func (c *run) fix(u *cli.Unit, original project.Checked) (project.Checked, error) {
	now, err := c.checker.Fix(c.app.Ctx, original, project.FixOptions{Unsafe: c.UnsafeFixes})
	switch {
	case err != nil || now.Fixes == 0:
		return original, err
	case c.Diff:
		u.ShowSource(rewrite.Diff(original.File.Source, now.File.Source))
		c.proposed.Store(original.File.Source.Name(), now.File.Source.Text())
		return original, nil
	}
	if err := cli.Save(now.File); err != nil {
		return original, err
	}
	now.Fixes = max(now.Fixes, len(original.Findings)-len(now.Findings)) // one fix may mend several findings
	return now, nil
}

// close ends the report, and writes the summary line where a person reads the output.
func (c *run) close() error {
	if c.Statistics {
		if err := c.statistics.Write(c.app.Stdout, report.Format(c.Format)); err != nil {
			return err
		}
	}
	tool := report.Tool{Name: c.app.Program, Version: cli.Version()}
	if c.Format == "sarif" {
		for _, code := range codes.All() {
			tool.Rules = append(tool.Rules, report.Rule{Code: code.Name, Summary: code.Summary, Doc: code.Doc})
		}
		for _, rule := range slices.Concat(lint.Rules(), c.rules) {
			tool.Rules = append(tool.Rules, report.Rule{Code: rule.Code, Summary: rule.Summary, Doc: rule.Doc, Severity: rule.Severity})
		}
	}
	switch err := errors.Join(c.report.Close(tool), c.app.Stdout.Flush()); {
	case err != nil:
		return err
	case c.update != nil:
		return c.saveBaseline()
	case c.Format == "json" || c.Format == "sarif":
	case c.report.Tally.Files == 0 && c.app.Status == cli.ExitTrouble: // "no findings" would read as success
	default:
		fmt.Fprintln(c.app.Stderr, c.summary())
	}
	return nil
}

func (c *run) saveBaseline() error {
	if c.app.Status == cli.ExitTrouble {
		return fmt.Errorf("%s is not written, since some files could not be checked", c.WriteBaseline)
	}
	return cli.Uninterrupted(func() error {
		count, err := c.update.save()
		if err == nil {
			fmt.Fprintf(c.app.Stderr, "wrote %s; findings accepted: %d\n", report.Printable(c.WriteBaseline), count)
		}
		return err
	})
}

func (c *run) summary() string {
	tally := c.report.Tally
	tally.PassedOver = c.passedOver
	switch {
	case c.UnsafeFixes && c.Fix && !c.Diff: // what is left was tried in vain
		tally.Unsafe = 0
	case c.UnsafeFixes:
		tally.Fixable, tally.Unsafe = 0, tally.Fixable+tally.Unsafe
	}
	if c.fixed > 0 {
		return fmt.Sprintf("fixed %d; %s", c.fixed, tally)
	}
	return tally.String()
}

// minVersion prints the lowest version of OpenMP that all the files need, and the features that need it.
func (c *run) minVersion() error {
	var needed report.MinVersion
	err := c.app.EachFileOf(c.project, c.Paths, func(u *cli.Unit) error {
		u.ShowErrors()
		file := u.File.Source
		version, features := lint.MinVersion(u.File.File)
		u.Then = func() error {
			needed.Add(file, version, features)
			return nil
		}
		return nil
	})
	if err != nil {
		return err
	}
	return needed.Write(c.app.Stdout, report.Format(c.Format))
}
