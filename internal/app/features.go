package app

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/debatch/debatch/internal/app/adapt"
	"github.com/debatch/debatch/internal/app/checks"
	"github.com/debatch/debatch/internal/app/designer"
	"github.com/debatch/debatch/internal/app/diagram"
	"github.com/debatch/debatch/internal/app/download"
	"github.com/debatch/debatch/internal/app/drafts"
	"github.com/debatch/debatch/internal/app/editors"
	"github.com/debatch/debatch/internal/app/exports"
	"github.com/debatch/debatch/internal/app/feeding"
	"github.com/debatch/debatch/internal/app/files"
	"github.com/debatch/debatch/internal/app/mapper"
	"github.com/debatch/debatch/internal/app/opening"
	"github.com/debatch/debatch/internal/app/options"
	"github.com/debatch/debatch/internal/app/panes"
	"github.com/debatch/debatch/internal/app/problems"
	"github.com/debatch/debatch/internal/app/protocol"
	"github.com/debatch/debatch/internal/app/prover"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/selection"
	"github.com/debatch/debatch/internal/app/sharing"
	"github.com/debatch/debatch/internal/app/stages"
	"github.com/debatch/debatch/internal/app/stepping"
	"github.com/debatch/debatch/internal/app/undo"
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
