// Package scan says which artefacts of a BizTalk source tree run in Debatch, and why the others do not.
// It also lists the interfaces that they make up.
//
// An artefact runs if it loads and compiles. No data is read, so that is no proof of its results.
package scan

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
)

// Kind is a type of artefact.
type Kind string

// The kinds of artefact. A map is a .btm file or an XSLT stylesheet.
const (
	Schema        Kind = "schema"
	Map           Kind = "map"
	Pipeline      Kind = "pipeline"
	Orchestration Kind = "orchestration"
	Bindings      Kind = "bindings"
)

// Status is the verdict on an artefact.
type Status string

// The verdicts. Unsupported also covers an artefact that is wrong, or lacks a file that it needs.
const (
	Runs         Status = "runs"
	NeedsStandIn Status = "needs-stand-in"
	Unsupported  Status = "unsupported"
)

// Artefact is the verdict on one file.
type Artefact struct {
	Path   string `json:"path"`
	Kind   Kind   `json:"kind"`
	Status Status `json:"status"`
	// Reason is the first obstacle in one line, or "" if the artefact runs.
	Reason string `json:"reason,omitempty"`
	// Diagnostics holds every obstacle, then the warnings.
	Diagnostics []*diag.Diagnostic `json:"diagnostics"`
}

// Count is how many artefacts have each verdict.
type Count struct {
	Runs         int `json:"runs"`
	NeedsStandIn int `json:"needsStandIn"`
	Unsupported  int `json:"unsupported"`
	Total        int `json:"total"`
}

// Totals sums up a scan.
type Totals struct {
	Count
	Kinds    map[Kind]Count `json:"kinds"`
	Warnings int            `json:"warnings"`
	// Interfaces are counted apart from the artefacts.
	Interfaces Count `json:"interfaces"`
}

// Report is the result of a scan. Artefacts and applications are in the order of their paths.
type Report struct {
	Artefacts    []Artefact
	Applications []Application
	Totals       Totals
}

// Options change a scan.
type Options struct {
	// BizTalk compiles maps as the --biztalk flag does.
	BizTalk bool
	// Accept lists the errors to take on purpose, as the flag --accept does.
	Accept []string
}

// Tree scans a folder of fsys and all below it, except hidden folders and build output. It also takes
// a single file. It fails only if the tree cannot be listed or holds no artefact.
func Tree(ctx context.Context, fsys fs.FS, dir string, o Options) (*Report, error) {
	dir = path.Clean(dir)
	artefacts, err := find(ctx, fsys, dir)
	if err != nil {
		return nil, err
	}
	files := artefact.NewFiles(fsys)
	s := &scanner{Options: o, fsys: fsys, files: files, schemas: schema.NewLoader(files)}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	s.top = dir
	isOneFile := artefacts[0].Path == dir
	if isOneFile {
		// A file's verdict depends on its solution, which is sought as far as a project's folders usually nest.
		s.top = path.Dir(path.Dir(path.Dir(dir)))
	}
	s.wholeTree = sync.OnceValue(func() *catalogue.Catalogue { return catalogue.Open(files, s.schemas, s.top) })
	solutions := s.solutionsOf(artefacts)
	for _, solution := range solutions {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return solution.examine()
		})
	}
	for i := range artefacts {
		if artefacts[i].Kind == Orchestration || artefacts[i].Kind == Bindings {
			continue
		}
		group.Go(func() error {
			if ctx.Err() == nil {
				artefacts[i].judge(s.examine(artefacts[i]))
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	report := &Report{Artefacts: artefacts, Applications: []Application{}}
	if !isOneFile || artefacts[0].Kind == Bindings {
		report.Applications = applicationsOf(solutions)
	}
	report.count()
	return report, nil
}

func find(ctx context.Context, fsys fs.FS, dir string) (artefacts []Artefact, err error) {
	err = fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, err error) error {
		switch kind := kindOf(name); {
		case err != nil:
			return diag.Errorf("io", "cannot scan %s: %v", name, cmp.Or(errors.Unwrap(err), err))
		case name != dir && !artefact.IsSource(entry.Name()):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case kind == Bindings && !isBindingFile(fsys, name):
		case kind != "":
			// A link that leads nowhere is listed, so that loading reports it. A folder or a pipe is not.
			if info, err := fs.Stat(fsys, name); err != nil || info.Mode().IsRegular() {
				artefacts = append(artefacts, Artefact{Path: name, Kind: kind})
			}
		}
		return ctx.Err()
	})
	if err == nil && len(artefacts) == 0 {
		return nil, diag.Errorf("scan-empty", "%s holds no schema, map, pipeline, orchestration or binding file", dir).
			Hintf("name the folder of a BizTalk solution, with its .xsd, .btm, .btp and .odx files")
	}
	return artefacts, err
}

// kindOf goes by the name, so any XML file may be a binding file.
func kindOf(name string) Kind {
	switch strings.ToLower(path.Ext(name)) {
	case ".xsd":
		return Schema
	case ".btm", ".xsl", ".xslt":
		return Map
	case ".btp":
		return Pipeline
	case ".odx":
		return Orchestration
	case ".xml":
		return Bindings
	}
	return ""
}

func isBindingFile(fsys fs.FS, name string) bool {
	// Opening a pipe may never end.
	if info, err := fs.Stat(fsys, name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := fsys.Open(name)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // It was only read.
	head, _ := io.ReadAll(io.LimitReader(file, bindings.LongestProlog))
	return bindings.Is(head)
}

// statusOf returns the best verdict that an artefact with this diagnostic can have.
func statusOf(d *diag.Diagnostic) Status {
	switch {
	case d.Code == "needs-stand-in", d.Code == "component-not-run":
		return NeedsStandIn
	case d.Severity == diag.Error:
		return Unsupported
	}
	return Runs
}

// judge keeps each diagnostic once, the gravest first, and takes the verdict from that one.
func (a *Artefact) judge(found diag.List) {
	a.Status = Runs
	a.Diagnostics = []*diag.Diagnostic{}
	for _, status := range []Status{Unsupported, NeedsStandIn, Runs} {
		for _, d := range found {
			isRepeat := func(other *diag.Diagnostic) bool { return other.Location == d.Location && other.Message == d.Message }
			if statusOf(d) == status && !slices.ContainsFunc(a.Diagnostics, isRepeat) {
				a.Diagnostics = append(a.Diagnostics, d)
			}
		}
	}
	if len(a.Diagnostics) > 0 && statusOf(a.Diagnostics[0]) != Runs {
		a.Status = statusOf(a.Diagnostics[0])
		a.Reason = a.Diagnostics[0].Message
	}
}

func (r *Report) count() {
	totals := Totals{Kinds: map[Kind]Count{}}
	for _, a := range r.Artefacts {
		totals.Count = totals.with(a.Status)
		totals.Kinds[a.Kind] = totals.Kinds[a.Kind].with(a.Status)
		totals.Warnings += len(a.warnings())
	}
	for _, application := range r.Applications {
		for _, i := range application.Interfaces {
			totals.Interfaces = totals.Interfaces.with(i.Status)
		}
	}
	r.Totals = totals
}

func (a *Artefact) warnings() []*diag.Diagnostic {
	return slices.DeleteFunc(slices.Clone(a.Diagnostics), func(d *diag.Diagnostic) bool { return statusOf(d) != Runs })
}

func (c Count) with(status Status) Count {
	c.Total++
	switch status {
	case Runs:
		c.Runs++
	case NeedsStandIn:
		c.NeedsStandIn++
	default:
		c.Unsupported++
	}
	return c
}
