package harness

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/application"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/inventory"
	"github.com/debatch/debatch/engine/workspace"
)

// caseFileName is that of the file in which a case of an application says what arrives where.
const caseFileName = "case.yaml"

// caseFile has the keys of debatch.yaml that a case may set. Its inputs replace the workspace's, and so does each of
// its replies and stand-ins that has the same name.
type caseFile struct {
	Inputs   []workspace.Arrival          `yaml:"inputs"`
	Replies  map[string]workspace.Names   `yaml:"replies"`
	StandIns map[string]workspace.StandIn `yaml:"standIns"`
}

// prepare returns the application as a case has it, and what arrives.
func (a *applicationSubject) prepare(t *test) (*application.Plan, []application.Arrival, error) {
	if t.Name == t.Workspace {
		arrivals, err := a.Arrivals()
		return a.Plan, arrivals, err
	}
	own, origin, err := t.readCaseFile(a.Config())
	if err != nil {
		return nil, nil, err
	}
	config := own.over(*a.Config(), below(t.Workspace, t.Name))
	if err := t.checkAllNamed(inventory.DataFiles(&config), origin); err != nil {
		return nil, nil, err
	}
	plan := a.WithInputs(config.Inputs)
	if len(own.Replies)+len(own.StandIns) > 0 {
		compiled, err := engine.NewApplication(t.fsys, config, t.Engine)
		if err != nil {
			return nil, nil, blameCase(err, config.Path, origin)
		}
		plan = (*application.Plan)(compiled)
	}
	arrivals, err := plan.Arrivals()
	return plan, arrivals, blameCase(err, config.Path, origin)
}

// ConfigOfCase returns the configuration of an application as one of its cases has it, given that case's folder.
func ConfigOfCase(fsys fs.FS, config workspace.Config, folder string) (_ workspace.Config, err error) {
	t := &test{Result: Result{Case: Case{Name: folder, Workspace: path.Dir(config.Path)}}, fsys: fsys}
	if t.folder, err = readCase(fsys, t.Case); err != nil {
		return config, err
	}
	own, _, err := t.readCaseFile(&config)
	return own.over(config, below(t.Workspace, folder)), err
}

// readCaseFile returns a case's own keys, and the file or folder that they come from.
// A case that lists no inputs sends its files, in order of name, where the workspace's own inputs arrive.
func (t *test) readCaseFile(config *workspace.Config) (own caseFile, origin string, err error) {
	origin = t.Name
	var files []string
	for _, name := range t.folder.inputs {
		if !(entry{name: path.Base(name)}).isFormOf(caseFileName) {
			files = append(files, name)
			continue
		}
		if !strings.EqualFold(path.Base(name), caseFileName) || origin != t.Name {
			return own, "", fmt.Errorf("%s is not read: it must be the one %s of its case", name, caseFileName)
		}
		origin = name
		data, err := fs.ReadFile(t.fsys, name)
		if err == nil {
			err = workspace.Decode(name, data, &own)
		}
		if err != nil {
			return own, "", err
		}
	}
	if len(own.Inputs) > 0 {
		return own, origin, nil
	}
	port, isKnown := usualPort(config)
	if !isKnown {
		return own, "", fmt.Errorf("%s must say where its files arrive, as the workspace has inputs at several ports: list its inputs in %s", t.Name, caseFileName)
	}
	replies := inventory.DataFiles(&workspace.Config{Path: path.Join(t.Name, caseFileName), Replies: own.Replies})
	for _, name := range files {
		if !slices.Contains(replies, name) {
			own.Inputs = append(own.Inputs, workspace.Arrival{Port: port, File: path.Base(name)})
		}
	}
	if len(own.Inputs) == 0 {
		return own, "", fmt.Errorf("%s holds no input file", t.Name)
	}
	return own, origin, nil
}

// usualPort returns the port that all the workspace's own inputs name. With none it is "", which means the only one.
func usualPort(config *workspace.Config) (port string, isKnown bool) {
	for _, input := range config.Inputs {
		if port != "" && input.Port != "" && input.Port != port {
			return "", false
		}
		if input.Port != "" {
			port = input.Port
		}
	}
	return port, true
}

// over returns a workspace's configuration with the keys of a case, whose folder is given from the workspace's.
func (c *caseFile) over(config workspace.Config, folder string) workspace.Config {
	fromWorkspace := func(name string) string { return workspace.Resolve(path.Join(folder, caseFileName), name) }
	config.Inputs = slices.Clone(c.Inputs)
	for i, input := range config.Inputs {
		if input.File != "" {
			config.Inputs[i].File = fromWorkspace(input.File)
		}
	}
	replies := map[string]workspace.Names{}
	maps.Copy(replies, config.Replies)
	for port, files := range c.Replies {
		replies[port] = nil
		for _, file := range files {
			replies[port] = append(replies[port], fromWorkspace(file))
		}
	}
	config.Replies = replies
	standIns := map[string]workspace.StandIn{}
	maps.Copy(standIns, config.StandIns)
	maps.Copy(standIns, c.StandIns)
	config.StandIns = standIns
	return config
}

// checkAllNamed fails a case that has a file which nothing reads, since its author takes that for tested.
func (t *test) checkAllNamed(named []string, origin string) error {
	for _, name := range t.folder.inputs {
		if name != origin && !slices.ContainsFunc(named, func(other string) bool { return strings.EqualFold(name, other) }) {
			return fmt.Errorf("%s is not read: list it in %s, or move it out of the case", name, origin)
		}
	}
	t.folder.unread = slices.DeleteFunc(t.folder.unread, func(folder string) bool {
		return slices.ContainsFunc(named, func(name string) bool { return below(folder, name) != "" })
	})
	return nil
}

// blameCase moves errors from the workspace's configuration, which has loaded by itself, to the case that changed it.
func blameCase(err error, configPath, origin string) error {
	problems := diag.From(err)
	for _, d := range problems {
		if d.File == configPath || d.File == "" {
			d.Location = diag.Location{File: origin}
			d.Excerpt = ""
		}
	}
	return problems.Err()
}
