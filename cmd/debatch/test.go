package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/harness"
)

type testCommand struct {
	Dirs   []string `arg:"" optional:"" name:"dir" default:"." help:"Folders to search for workspaces."`
	Filter string   `name:"run" placeholder:"REGEX" help:"Run only the tests whose names match."`
	Update bool     `help:"Write what each test gives as what it expects. No file that an update did not write is changed."`
	JUnit  string   `name:"junit" placeholder:"FILE" help:"Also write a JUnit report."`
	HTML   string   `name:"html" placeholder:"FILE" help:"Also write a self-contained HTML report."`
	Redact bool     `help:"Keep field values out of every report."`
	Watch  bool     `help:"Run again whenever a file changes."`

	Coverage    bool    `help:"Report the links, conditions, loops and script lines of each map that the tests reach, and the shapes and branches of each orchestration."`
	MinCoverage float64 `placeholder:"PERCENT" help:"Fail if the tests reach less than this of any map or orchestration. It implies --coverage."`
}

func (*testCommand) Help() string {
	return `Examples:

    debatch test
    debatch test interfaces --run orders --update
    debatch test interfaces --junit report.xml --redact
    debatch test interfaces --min-coverage 90 --html report.html`
}

func (c *testCommand) Run(ctx context.Context, g *globals) error {
	job, err := c.prepare()
	if err != nil {
		return err
	}
	if !c.Watch {
		return job.run(ctx, g, engine.Disk)
	}
	rerunOnChange(ctx, func(disk fs.FS) {
		if err := job.run(ctx, g, disk); err != nil && !errors.Is(err, errDataFailed) && ctx.Err() == nil {
			g.explain(err)
		}
	})
	return nil
}

// testJob is a test command whose arguments have been checked.
type testJob struct {
	*testCommand
	folders []string
	filter  *regexp.Regexp
	reports []reportFile
}

func (c *testCommand) prepare() (*testJob, error) {
	filter, err := regexp.Compile(c.Filter)
	if err != nil {
		return nil, usage("--run: "+err.Error(), "")
	}
	if c.JUnit != "" && c.HTML != "" && filepath.Clean(c.JUnit) == filepath.Clean(c.HTML) {
		return nil, usage("--junit and --html name the same file", "")
	}
	if !(0 <= c.MinCoverage && c.MinCoverage <= 100) {
		return nil, usage("--min-coverage must be a percentage from 0 to 100", "")
	}
	job := &testJob{testCommand: c, filter: filter, reports: []reportFile{
		{path: c.JUnit, mark: `<testsuite name="debatch"`, write: harness.Report.WriteJUnit},
		{path: c.HTML, mark: "<title>Debatch tests", write: harness.Report.WriteHTML},
	}}
	for _, dir := range c.Dirs {
		if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
			return nil, usage("cannot find "+dir, "")
		}
		folder, err := withWorkspaceInSight(dir)
		if err != nil {
			return nil, err
		}
		job.folders = append(job.folders, filepath.ToSlash(folder))
	}
	return job, nil
}

func (j *testJob) search(disk fs.FS) (harness.Suite, error) {
	suite, err := harness.Search(disk, j.folders...)
	if !j.Update {
		suite.SkipNew()
	}
	suite.Cases = slices.DeleteFunc(suite.Cases, func(found harness.Case) bool { return !j.filter.MatchString(found.Name) })
	suite.Skipped = slices.DeleteFunc(suite.Skipped, func(found harness.Skipped) bool { return !j.filter.MatchString(found.Name) })
	return suite, err
}

// withWorkspaceInSight makes a folder's path absolute if the command runs inside a cases folder,
// since a case is known by the folders above it.
func withWorkspaceInSight(dir string) (string, error) {
	working, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for _, folder := range []string{working, filepath.Dir(working)} {
		_, err := os.Stat(filepath.Join(folder, "..", configName))
		if err == nil && strings.EqualFold(filepath.Base(folder), "cases") {
			return filepath.Abs(dir)
		}
	}
	return dir, nil
}

func (j *testJob) run(ctx context.Context, g *globals, disk fs.FS) error {
	for _, report := range j.reports {
		if err := report.checkReplaceable(); err != nil {
			return err
		}
	}
	suite, err := j.search(disk)
	if err != nil {
		return err
	}
	log := io.Writer(os.Stdout)
	if g.JSON {
		log = io.Discard
	}
	options := harness.Options{Update: j.Update, Redact: j.Redact, BizTalk: g.BizTalk, Accept: g.Accept}
	if j.Coverage || j.MinCoverage > 0 {
		options.Engine.Coverage = new(engine.Coverage)
	}
	found := harness.Report{Skipped: suite.Skipped}
	for result := range harness.Run(ctx, disk, suite.Cases, options) {
		fmt.Fprintln(log, result.String())
		if err := keepCopies(result.Presumed, log); err != nil {
			return err
		}
		if err := writeSnapshot(result.Snapshot, log); err != nil {
			return err
		}
		result.Snapshot = nil
		found.Results = append(found.Results, result)
	}
	if err := ctx.Err(); err != nil {
		// A report of the tests that had run so far would pass for a whole one.
		return err
	}
	if tally := options.Engine.Coverage; tally != nil {
		found.Coverage = tally.Maps()
		fmt.Fprint(log, harness.CoverageText(found.Coverage))
	}
	for _, report := range j.reports {
		if err := report.save(found); err != nil {
			return err
		}
	}
	return j.conclude(g, found)
}

// conclude prints the summary, and fails unless some test ran, all passed, and they reached enough of each map.
func (j *testJob) conclude(g *globals, found harness.Report) (err error) {
	results, skipped := found.Results, found.Skipped
	passed, failed := harness.Count(results)
	if g.JSON {
		err = found.WriteJSON(os.Stdout)
	} else {
		summary := fmt.Sprintf("%d passed, %d failed", passed, failed)
		for _, s := range skipped {
			fmt.Println(s)
		}
		if len(skipped) > 0 {
			summary += fmt.Sprintf(", %d skipped", len(skipped))
		}
		_, err = fmt.Println(summary)
	}
	if len(results) == 0 && j.Filter != "" {
		fmt.Fprintf(os.Stderr, "error: no test was found whose folder matches --run %s\n", j.Filter)
	} else if len(results) == 0 {
		fmt.Fprintln(os.Stderr, "error: no test was found\n  hint: a test is a folder with a debatch.yaml and expected/, captured/ or cases/; --update writes expected/")
	}
	isCovered := j.checkCoverage(found.Coverage)
	if err == nil && (failed > 0 || len(results) == 0 || !isCovered) {
		return errDataFailed
	}
	return err
}

// checkCoverage names each map that falls short of --min-coverage, and reports whether none does.
func (j *testJob) checkCoverage(maps []*harness.MapCoverage) bool {
	isCovered := true
	for _, m := range maps {
		if m.Percent() < j.MinCoverage {
			fmt.Fprintf(os.Stderr, "error: the tests reach %g%% of %q, and --min-coverage is %g\n", m.Percent(), m.File, j.MinCoverage)
			isCovered = false
		}
	}
	return isCovered
}
