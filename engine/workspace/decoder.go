package workspace

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/debatch/debatch/engine/internal/diag"
)

// These bound what aliases can expand to.
const (
	maxValues = 1_000_000
	maxMerges = 8
)

// decoder fills a struct from YAML nodes. The library's own decoder keeps no positions and suggests no keys.
type decoder struct {
	source   *diag.Source
	lines    []string
	starts   []int
	places   map[string]diag.Span
	problems diag.List
	// values counts the nodes visited, and merging the << keys that are open. Aliases can multiply both.
	values  int
	merging int
}

func (d *decoder) syntaxError(err error) error {
	problem := diag.Errorf("config-syntax", "%v", err)
	if load, ok := errors.AsType[*yaml.LoadError](err); ok && load.Mark.Line > 0 {
		problem = diag.Errorf("config-syntax", "this is not YAML: %s", load.Message).At(d.span(load.Mark.Line, load.Mark.Column, 1))
	}
	hint := `indent with spaces, and put a value in single quotes if it holds ": " or a backslash, or starts with %, *, @ or a quote`
	switch text := d.source.Text; {
	case strings.HasPrefix(text, "```"):
		hint = "remove the lines of ``` that came with the text when it was copied"
	case strings.Contains(text, "\n\t"):
		hint = "indent with spaces: YAML takes no tabs there"
	case strings.Contains(text, "\u00A0"):
		hint = "the file holds no-break spaces, as text copied from a web page does; type them again as spaces"
	}
	return problem.Hintf("%s", hint).In(d.source)
}

// span turns the parser's line and column, which count characters from 1, into offsets in the source.
func (d *decoder) span(line, column, size int) diag.Span {
	line = min(max(line, 1), len(d.lines)) - 1
	start := d.starts[line] + len(d.lines[line])
	for offset := range d.lines[line] {
		column--
		if column <= 0 {
			start = d.starts[line] + offset
			break
		}
	}
	return diag.Span{Start: start, End: start + size}
}

func (d *decoder) fail(node *yaml.Node, problem *diag.Diagnostic) {
	d.problems = append(d.problems, problem.At(d.span(node.Line, node.Column, len(node.Value))).In(d.source))
}

// value fills a Go value from a node, going by the value's type, and notes the node's place under its path.
// A node that does not fit is reported and passed over, so that one reading finds every problem.
func (d *decoder) value(node *yaml.Node, into reflect.Value, key string) {
	d.values++
	if d.values > maxValues {
		if d.values == maxValues+1 {
			d.fail(node, diag.Errorf("config-value", "the configuration expands to more than the limit of %d values", maxValues))
		}
		return
	}
	d.places[key] = d.span(node.Line, node.Column, len(node.Value))
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node.ShortTag() == "!!null" && into.Kind() != reflect.String {
		return
	}
	// Two short forms: a group key that is only property names, and one name in the place of a list.
	if groupKey, ok := into.Addr().Interface().(*GroupKey); ok && node.Kind != yaml.MappingNode {
		into = reflect.ValueOf(&groupKey.Properties).Elem()
	}
	if into.Type() == reflect.TypeFor[Names]() && node.Kind == yaml.ScalarNode {
		into.Set(reflect.ValueOf(Names{node.Value}))
		return
	}
	switch kind := into.Kind(); {
	case kind == reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		d.value(node, into.Elem(), key)
	case (kind == reflect.Struct || kind == reflect.Map) && node.Kind == yaml.MappingNode:
		d.mapping(node, into, key)
	case kind == reflect.Slice && node.Kind == yaml.SequenceNode:
		into.Set(reflect.MakeSlice(into.Type(), len(node.Content), len(node.Content)))
		for i, item := range node.Content {
			d.value(item, into.Index(i), fmt.Sprintf("%s[%d]", key, i))
		}
	case kind == reflect.String && node.Kind == yaml.ScalarNode:
		// As typed: 007 and 1.10 are text here.
		into.SetString(node.Value)
	case key == "":
		d.fail(node, diag.Errorf("config-value", "this is not a configuration, which is YAML keys with values").
			Hintf("if it is the data, name the workspace and pass this file with --input"))
	case node.Kind != yaml.ScalarNode || kind > reflect.Float64 || node.Decode(into.Addr().Interface()) != nil:
		d.fail(node, diag.Errorf("config-value", "%s must be %s", describeKey(key), describeType(into.Type())))
	}
}

func (d *decoder) mapping(node *yaml.Node, into reflect.Value, key string) {
	// Keys merged in with << come first, so that the mapping's own replace them.
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Value == "<<" && d.merging < maxMerges {
			d.merging++
			d.value(pair[1], into, key)
			d.merging--
		} else if pair[0].Value == "<<" {
			d.fail(pair[0], diag.Errorf("config-value", "merges are nested past the limit of %d", maxMerges))
		}
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		name := pair[0].Value
		if name == "<<" {
			continue
		}
		inner := strings.TrimPrefix(key+"."+name, ".")
		if seen[name] {
			d.fail(pair[0], diag.Errorf("config-key", "the key %q stands twice in %s", name, describeKey(key)))
		}
		seen[name] = true
		if into.Kind() == reflect.Map {
			if into.IsNil() {
				into.Set(reflect.MakeMap(into.Type()))
			}
			item := reflect.New(into.Type().Elem()).Elem()
			d.value(pair[1], item, inner)
			into.SetMapIndex(reflect.ValueOf(name), item)
			continue
		}
		fields := keysOf(into.Type())
		if field, ok := fields[name]; ok {
			d.value(pair[1], into.FieldByIndex(field.Index), inner)
			continue
		}
		known := slices.Sorted(maps.Keys(fields))
		problem := diag.Errorf("config-key", "unknown key %q in %s", name, describeKey(key)).Hintf("the keys here are %s", strings.Join(known, ", "))
		if nearest := diag.Nearest(name, known); nearest != "" {
			problem.Hintf("did you mean %q?", nearest)
		}
		d.fail(pair[0], problem)
	}
}

func keysOf(t reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if name != "" && name != "-" {
			fields[name] = field
		}
	}
	return fields
}

func describeKey(key string) string {
	if key == "" {
		return "the configuration"
	}
	return key
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "one piece of text"
	case reflect.Slice:
		return `a list, with "- " before each item`
	case reflect.Map:
		return "names with values, such as {Name: value}"
	case reflect.Struct:
		return "keys with values; the keys are " + strings.Join(slices.Sorted(maps.Keys(keysOf(t))), ", ")
	default:
		return "a whole number"
	}
}
