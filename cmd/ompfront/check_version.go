package main

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/lint"
)

// needRecord is one line of "check --min-version --format json".
type needRecord struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Version string `json:"version"`
	Feature string `json:"feature"`
}

// minVersion prints the lowest version of OpenMP that all the files need, and the places that need it.
func (c *checkCmd) minVersion(a *app) error {
	if c.Format != "text" && c.Format != "json" {
		return errors.New("--min-version writes text or json")
	}
	var needed directives.Version
	var places bytes.Buffer
	err := a.eachFile(&c.inputFlags, job{work: func(u *unit) error {
		a.showErrors(u, u.file.Diagnostics)
		version, features := lint.MinVersion(u.file)
		var own bytes.Buffer
		for _, feature := range features {
			at := u.file.Source.Position(feature.Span.Start)
			if c.Format == "text" {
				fmt.Fprintln(&own, printable(fmt.Sprintf("%s: %s", at, feature.What)))
			} else if err := writeJSON(&own, needRecord{at.File, at.Line, at.Column, version.String(), feature.What}); err != nil {
				return err
			}
		}
		u.then = func() error {
			if version > needed {
				needed = version
				places.Reset()
			}
			if version == needed {
				places.Write(own.Bytes())
			}
			return nil
		}
		return nil
	}})
	switch {
	case err != nil:
		return err
	case c.Format == "json":
	case needed == 0:
		fmt.Fprintln(a.stdout, "no OpenMP directive was found")
	default:
		fmt.Fprintf(a.stdout, "the code needs OpenMP %s\n", needed)
	}
	_, err = places.WriteTo(a.stdout)
	return err
}
