package app

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/debatch/debatch/app/adapt"
	"github.com/debatch/debatch/app/checks"
	"github.com/debatch/debatch/app/designer"
	"github.com/debatch/debatch/app/diagram"
	"github.com/debatch/debatch/app/download"
	"github.com/debatch/debatch/app/drafts"
	"github.com/debatch/debatch/app/editors"
	"github.com/debatch/debatch/app/exports"
	"github.com/debatch/debatch/app/feeding"
	"github.com/debatch/debatch/app/files"
	"github.com/debatch/debatch/app/mapper"
	"github.com/debatch/debatch/app/opening"
	"github.com/debatch/debatch/app/options"
	"github.com/debatch/debatch/app/panes"
	"github.com/debatch/debatch/app/problems"
	"github.com/debatch/debatch/app/protocol"
	"github.com/debatch/debatch/app/prover"
	"github.com/debatch/debatch/app/scene"
	"github.com/debatch/debatch/app/selection"
	"github.com/debatch/debatch/app/sharing"
	"github.com/debatch/debatch/app/stages"
	"github.com/debatch/debatch/app/stepping"
	"github.com/debatch/debatch/app/undo"
)

// features is all that the playground does. A new one is a package that is listed here, and given its place in a pane.
var features = []scene.Feature{
	scene.Basics, opening.Feature, editors.Feature, undo.Feature, files.Feature, adapt.Feature, drafts.Feature, designer.Feature,
	selection.Feature, panes.Feature, problems.Feature, stages.Feature, options.Feature, mapper.Feature,
	stepping.Feature, diagram.Feature, feeding.Feature,
	exports.Feature, prover.Feature, checks.Feature, download.Feature, sharing.Feature,
}

var actionTypes = sync.OnceValue(func() map[string]reflect.Type {
	byName := map[string]reflect.Type{}
	for _, feature := range features {
		for _, action := range feature.Actions {
			byName[protocol.NameOf(action)] = reflect.TypeOf(action)
		}
	}
	return byName
})

// decode returns the action that a request carries.
func decode(r Request) (scene.Action, error) {
	actionType := actionTypes()[r.Name]
	if actionType == nil {
		return nil, fmt.Errorf("this page is out of date and asked for %q; reload it", r.Name)
	}
	action := reflect.New(actionType).Interface().(scene.Action)
	if err := r.Decode(action); err != nil {
		return nil, fmt.Errorf("the page's %s could not be read: %w", r.Name, err)
	}
	return action, nil
}
