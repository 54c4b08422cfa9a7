package workspace

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// Parse reads a debatch.yaml. An unknown key is an error that suggests the nearest one.
func Parse(path string, data []byte) (Config, error) {
	config := Config{Path: path}
	var err error
	config.source, config.places, err = decode(path, data, &config)
	for i, step := range config.Steps {
		// To the steps, zero is no limit at all.
		key := fmt.Sprintf("steps[%d].group.max", i)
		if _, isGiven := config.places[key]; isGiven && err == nil && step.Group.Max == 0 {
			err = config.Blame(diag.Errorf("config-value", "max must be at least 1"), key)
		}
	}
	return config, err
}

// Decode reads YAML into a struct with yaml tags, as strictly as Parse does.
func Decode(path string, data []byte, into any) error {
	_, _, err := decode(path, data, into)
	return err
}

func decode(path string, data []byte, into any) (*diag.Source, map[string]diag.Span, error) {
	d := decoder{source: &diag.Source{Name: path, Text: textOf(data)}, places: map[string]diag.Span{}}
	d.lines = strings.SplitAfter(d.source.Text, "\n")
	d.starts = make([]int, len(d.lines))
	for i := 1; i < len(d.lines); i++ {
		d.starts[i] = d.starts[i-1] + len(d.lines[i-1])
	}
	if valid := strings.ToValidUTF8(d.source.Text, "\x00"); strings.Contains(valid, "\x00") {
		return nil, nil, diag.Errorf("config-syntax", "this file is not UTF-8 text").Hintf("save it as UTF-8").
			At(diag.Span{Start: strings.IndexByte(valid, 0)}).In(d.source)
	}
	documents, err := Documents(data)
	switch {
	case err != nil:
		return nil, nil, d.syntaxError(err)
	case len(documents) > 1:
		d.fail(documents[1].Content[0], diag.Errorf("config-syntax", "a second YAML document starts here").Hintf("remove the line --- above it"))
	case len(documents) == 1:
		d.value(documents[0].Content[0], reflect.ValueOf(into).Elem(), "")
	}
	return d.source, d.places, d.problems.Err()
}

// Blame gives a place in the configuration, by a key such as steps[0].map, to the diagnostics in err that have none.
func (c *Config) Blame(err error, key string) error {
	if err == nil {
		return nil
	}
	list := diag.From(err)
	for _, d := range list {
		if d.Line > 0 {
			continue
		}
		if span, ok := c.place(key); ok {
			d.At(span).In(c.source)
		}
	}
	return list
}

// States reports whether the file that the configuration was read from has a key, such as receive or send[0].filter.
func (c *Config) States(key string) bool {
	_, isStated := c.places[key]
	return isStated
}

// place finds a key, or else the nearest thing around it that the file does hold.
func (c *Config) place(key string) (diag.Span, bool) {
	for key != "" {
		if span, ok := c.places[key]; ok {
			return span, true
		}
		key = key[:max(strings.LastIndexAny(key, ".["), 0)]
	}
	return diag.Span{}, false
}
