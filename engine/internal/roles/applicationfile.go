package roles

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/debatch/debatch/engine/internal/inventory"
	"github.com/debatch/debatch/engine/workspace"
)

// These are the keys of an application's debatch.yaml that Derive may set.
type (
	applicationText struct {
		Source   any `yaml:"source"`
		Bindings any `yaml:"bindings,omitempty"`
	}
	arrivalText struct {
		Port string `yaml:"port"`
		File string `yaml:"file"`
	}
)

// blanks has, for each kind of need, its key, the advice above it, and the entry to fill. An entry whose comment mark is
// removed is refused until it is filled, so it can never pass for a value.
var blanks = []struct {
	kind               inventory.NeedKind
	key, advice, entry string
}{
	{inventory.NeedsReply, "replies", "What each two-way send port is answered with.", "FILE"},
	{inventory.NeedsComponent, "components", "Custom pipeline components. Give each skip: true, or say what it does with set or split.", "{skip: }"},
	{inventory.NeedsStandIn, "standIns", `Calls that cannot run here. Give each a value, "" if it returns none, or {table: {argument: result}}.`, "{value: }"},
}

// applicationFile writes the debatch.yaml of an application. The idle receive locations and the needs are comments.
func applicationFile(c *workspace.Config, idle []string, needs []inventory.Need) ([]byte, error) {
	inputs := make([]arrivalText, len(c.Inputs))
	for i, input := range c.Inputs {
		inputs[i] = arrivalText{input.Port, input.File}
	}
	start, err := dump(struct {
		Application applicationText `yaml:"application"`
		Inputs      []arrivalText   `yaml:"inputs"`
	}{applicationText{oneOrList(c.Application.Source), oneOrList(c.Application.Bindings)}, inputs})
	if err != nil {
		return nil, err
	}
	text := bytes.NewBuffer(start)
	// A quoted name is one line, and Go's escapes are YAML's too.
	for _, location := range idle {
		fmt.Fprintf(text, "#  - {port: %s, file: FILE}\n", strconv.Quote(location))
	}
	if len(c.Replies) > 0 {
		text.WriteString("replies:\n")
	}
	for _, port := range slices.Sorted(maps.Keys(c.Replies)) {
		fmt.Fprintf(text, "  %s: %s\n", strconv.Quote(port), strconv.Quote(c.Replies[port][0]))
	}
	for _, blank := range blanks {
		hasKey := blank.kind == inventory.NeedsReply && len(c.Replies) > 0
		for _, need := range needs {
			if need.Kind != blank.kind {
				continue
			}
			if !hasKey {
				fmt.Fprintf(text, "\n# %s\n%s:\n", blank.advice, blank.key)
				hasKey = true
			}
			fmt.Fprintf(text, "#  %s: %s\n", strconv.Quote(need.Name), blank.entry)
		}
	}
	return text.Bytes(), nil
}
