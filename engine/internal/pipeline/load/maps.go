package load

import (
	"fmt"
	"maps"
	"slices"

	"github.com/debatch/debatch/engine/internal/btm"
	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/secrets"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/workspace"
)

// Map loads a .btm or a stylesheet for a stage, which then knows its target schemas.
// Stages that name one map share its static fields, as they would in BizTalk.
func (l *Loader) Map(name string, at *stage.Stage) (*btm.Map, error) {
	file, err := l.Artefact(catalogue.Map, name)
	if err != nil {
		return nil, err
	}
	loaded := l.maps[file]
	if loaded == nil {
		if loaded, err = btm.Load(file, MapOptions(l.Config, l.Options)); err != nil {
			return nil, err
		}
		l.maps[file] = loaded
		l.Warnings = append(l.Warnings, loaded.Warnings...)
		// A window that was cut at a wrong guess must not count towards coverage, any more than change a static field.
		l.KeepsState = l.KeepsState || loaded.Stylesheet.KeepsState() || l.Coverage != nil
	}
	at.Maps = append(at.Maps, file)
	at.Roots = append(at.Roots, loaded.Targets...)
	return loaded, nil
}

// MapOptions returns how a configuration's maps are loaded, with its stand-ins. Those of the options come first.
func MapOptions(config *workspace.Config, o Options) btm.Options {
	findStandIn := func(name string) btm.StandIn {
		if function := o.StandIns[name]; function != nil {
			return function
		}
		if standIn, ok := config.StandIns[name]; ok {
			return func(args []string) (string, error) { return lookUp(name, standIn, args) }
		}
		return nil
	}
	options := btm.Options{Files: o.Files, Schemas: o.Schemas, BizTalk: config.BizTalk, Accept: diag.Accepted(config.Accept), StandIn: findStandIn}
	options.DefersHelperFaults = config.Application != nil
	if o.Coverage != nil {
		options.Count = o.Coverage.Count
	}
	return options
}

// CheckStandIns refuses a stand-in that says too much or too little.
func (l *Loader) CheckStandIns() error {
	for _, name := range slices.Sorted(maps.Keys(l.Config.StandIns)) {
		s := l.Config.StandIns[name]
		if (s.Value == nil) == (s.Table == nil) || s.Argument < 0 {
			return l.Blame(Invalid("the stand-in for %s needs either a value or a table", name), "standIns."+name)
		}
	}
	return nil
}

func lookUp(name string, s workspace.StandIn, args []string) (string, error) {
	if s.Value != nil {
		return *s.Value, nil
	}
	argument := max(s.Argument, 1)
	if argument > len(args) {
		return "", fmt.Errorf("the stand-in for %s looks up argument %d, but the call has %d", name, argument, len(args))
	}
	if result, ok := s.Table[args[argument-1]]; ok {
		return result, nil
	}
	if s.Default == nil {
		return "", diag.Phrasef("the stand-in table for %s has no row %q and no default", name, diag.Value(secrets.MaskText(args[argument-1])))
	}
	return *s.Default, nil
}
