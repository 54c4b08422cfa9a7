package btmedit

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmledit"
)

// The types of input.
const (
	linkInput     = "link"
	constantInput = "constant"
)

func inputsOf(f *xmledit.Element) []*xmledit.Element {
	return descend(f, "Input-Parameters", "Parameter")
}

func isConstant(input *xmledit.Element) bool {
	return strings.EqualFold(input.Get("Type"), constantInput)
}

// input returns a functoid's input, counting from 0.
func (m *Map) input(id string, index int) (*xmledit.Element, error) {
	f, err := m.functoid(id)
	if err != nil {
		return nil, err
	}
	inputs := inputsOf(f)
	if index < 0 || index >= len(inputs) {
		return nil, fmt.Errorf("%s has no input %d", nameOf(f), index+1)
	}
	return inputs[index], nil
}

// addInput adds an input after the others. The value of a link is its ID.
func addInput(f *xmledit.Element, inputType, value string) error {
	count := len(inputsOf(f))
	switch kind := kindOf(f); {
	case kind != nil && kind.Max == 0:
		return fmt.Errorf("%s takes no input", kind.Name)
	case kind != nil && count >= kind.Max:
		return fmt.Errorf("%s has all the inputs that it takes; remove one first", kind.Name)
	}
	list := child(f, "Input-Parameters")
	if list == nil {
		list = f.Build(tag("Input-Parameters"), f.First())
	}
	list.Build(tag("Parameter", "Type", inputType, "Value", value, "linkIndex", strconv.Itoa(count), "Guid", newGUID()), nil)
	return nil
}

// newGUID returns a random GUID, of version 4. A Table Looping grid names its inputs by them.
func newGUID() string {
	return fmt.Sprintf("%08x-%04x-4%03x-%04x-%012x", rand.Uint32(), rand.N(1<<16), rand.N(1<<12), 0x8000+rand.N(1<<14), rand.Int64N(1<<48))
}

func removeInput(input *xmledit.Element) {
	f := input.Parent.Parent
	remove(input)
	renumber(f)
}

// renumber brings up to date the indexes of a functoid's inputs. Older versions of the mapper write none.
func renumber(f *xmledit.Element) {
	for i, input := range inputsOf(f) {
		if _, isNumbered := input.Lookup("linkIndex"); isNumbered {
			input.Set("linkIndex", strconv.Itoa(i))
		}
	}
}

// AddConstant gives a functoid a constant as its last input.
func (m *Map) AddConstant(id, value string) error {
	f, err := m.functoid(id)
	if err != nil {
		return err
	}
	if err := checkText(value); err != nil {
		return err
	}
	return addInput(f, constantInput, value)
}

// SetConstant changes the constant that is one of a functoid's inputs, counting from 0.
func (m *Map) SetConstant(id string, index int, value string) error {
	input, err := m.input(id, index)
	if err != nil {
		return err
	}
	if !isConstant(input) {
		return fmt.Errorf("input %d is a link, not a constant", index+1)
	}
	if err := checkText(value); err != nil {
		return err
	}
	input.Set("Value", value)
	return nil
}

// MoveInput gives one of a functoid's inputs another index.
func (m *Map) MoveInput(id string, from, to int) error {
	f, err := m.functoid(id)
	if err != nil {
		return err
	}
	if !reorder(inputsOf(f), from, to) {
		return fmt.Errorf("input %d cannot move further", from+1)
	}
	renumber(f)
	return nil
}

// RemoveInput removes a constant, or a link with the input that it is.
func (m *Map) RemoveInput(id string, index int) error {
	input, err := m.input(id, index)
	if err != nil {
		return err
	}
	removeInput(input)
	if !isConstant(input) {
		m.RemoveLink(input.Get("Value"))
	}
	return nil
}
