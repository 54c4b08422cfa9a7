package design

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// maxNumber is the engine's limit on widths and offsets.
const maxNumber = 1 << 24

// Get returns the value of a setting as the schema states it, or "".
func (n *Node) Get(key string) string {
	switch key {
	case Name:
		return n.Name()
	case DataType:
		return n.typeName()
	case Compositor:
		return string(n.Kind)
	case MinOccurs, MaxOccurs, "use", TargetNamespace:
		return n.use.Get(key)
	case Default, "fixed", "nillable":
		return cmp.Or(n.use.Get(key), n.declaration.Get(key))
	case "maxLength", "pattern":
		return n.facet(key)
	case AsAttribute:
		return strconv.FormatBool(n.Kind == Attribute)
	case Promoted, Distinguished:
		return strconv.FormatBool(n.promotion(key == Distinguished) != nil)
	}
	if isCharacters(key) {
		return n.spelled(key)
	}
	return n.annotated(key)
}

// Set gives one of the node's Settings a value.
func (n *Node) Set(key, value string) error {
	settings := n.Settings()
	at := slices.IndexFunc(settings, func(s Setting) bool { return s.Key == key })
	if at < 0 {
		return fmt.Errorf("%s has no setting %s", n.Name(), key)
	}
	setting := settings[at]
	// Spaces are data in these.
	if setting.Form != Characters && !slices.Contains([]string{Tag, Default, "fixed", "pattern", DateFormat}, key) {
		value = strings.TrimSpace(value)
	}
	if value == n.Get(key) {
		return nil
	}
	if err := setting.check(value); err != nil {
		return err
	}
	return n.set(setting, value)
}

func (s Setting) check(value string) error {
	number, err := strconv.Atoi(value)
	switch {
	case value == "" || s.Form == Characters:
	case xmldoc.InvalidAt(value) >= 0:
		return fmt.Errorf("%s has a character that XML forbids", strings.ToLower(s.Label))
	case s.Form == Number && (err != nil || number < 0 || number > maxNumber):
		return fmt.Errorf("%s must be a whole number from 0 to %d", strings.ToLower(s.Label), maxNumber)
	case s.Form == Flag && value != "true" && value != "false":
		return fmt.Errorf("%s must be true or false", strings.ToLower(s.Label))
	case s.Form == Word && !slices.Contains(s.Words, value):
		return fmt.Errorf("%s must be one of %s", strings.ToLower(s.Label), strings.Join(s.Words, ", "))
	}
	return nil
}

func (n *Node) set(setting Setting, value string) error {
	key := setting.Key
	if n.declaration.Get("ref") != "" && key != MinOccurs && key != MaxOccurs {
		return fmt.Errorf("the file that declares %s is missing, so only how often it occurs can change", n.Name())
	}
	if key == DataType || key == "maxLength" || key == "pattern" {
		if err := n.checkMayRetype(); err != nil {
			return err
		}
	}
	if n.Kind != Top && n.Lineage()[0].Kind == Type {
		n.schema.editedType = n.Lineage()[0].Name()
	}
	switch key {
	case Name:
		return n.rename(value)
	case DataType:
		n.setType(cmp.Or(value, "string"))
	case MinOccurs, MaxOccurs:
		return n.setOccurs(key, value)
	case Compositor:
		n.Kind = Kind(cmp.Or(value, string(Sequence)))
		n.declaration.Rename(string(n.Kind))
		n.reshape(nil)
	case Structure:
		n.setStructure(value)
	case "use", Default, "fixed", "nillable":
		return n.constrain(key, value)
	case "maxLength", "pattern":
		return n.setFacet(key, value)
	case AsAttribute:
		return n.changeSort()
	case Promoted, Distinguished:
		return n.setPromoted(key == Distinguished, value == "true")
	case TargetNamespace:
		return n.schema.setNamespace(value)
	default:
		if setting.Form == Characters {
			return n.setCheckedCharacters(key, value)
		}
		n.annotate(key, value)
	}
	return nil
}

// number returns an annotation's number, or 0.
func (n *Node) number(attribute string) int {
	number, _ := strconv.Atoi(strings.TrimSpace(n.annotated(attribute)))
	return min(max(number, 0), maxNumber)
}

// setOccurs sets one bound, and moves the other if they would cross.
func (n *Node) setOccurs(key, value string) error {
	number, err := strconv.ParseUint(value, 10, 31)
	switch {
	case value == "":
		n.use.Unset(key)
	case key == MaxOccurs && (value == "*" || strings.EqualFold(value, "unbounded")):
		n.use.Set(key, "unbounded")
	case err == nil:
		value = strconv.FormatUint(number, 10)
		n.use.Set(key, value)
	default:
		return errors.New("how often a node occurs is a whole number, or at the most “unbounded”")
	}
	least, most := n.Occurs()
	if most >= 0 && least > most {
		n.use.Set(MinOccurs, cmp.Or(value, "1"))
		n.use.Set(MaxOccurs, cmp.Or(value, "1"))
	}
	if n.Repeats() && (n.Kind == All || n.Parent.Kind == All) || n.Kind == All && most == 0 {
		return errors.New("an xs:all and each of its elements occur once at the most")
	}
	n.Parent.reshape(nil)
	return nil
}

// bound makes the node occur between two numbers of times, and states only what differs from once.
func (n *Node) bound(least, most string) error {
	unlessOnce := func(key, value string) error {
		if value == "1" && cmp.Or(n.use.Get(key), "1") == "1" {
			return nil
		}
		return n.setOccurs(key, value)
	}
	return errors.Join(unlessOnce(MinOccurs, least), unlessOnce(MaxOccurs, most))
}

// constrain sets an attribute of XSD's that bears on a field's value.
func (n *Node) constrain(key, value string) error {
	target := n.declaration
	if _, isOnUse := n.use.Lookup(key); isOnUse || key == "use" {
		target = n.use
	}
	if value == "" || key == "nillable" && value == "false" {
		target.Unset(key)
		return nil
	}
	target.Set(key, value)
	switch {
	case n.Get(Default) != "" && n.Get("fixed") != "":
		return errors.New("a field has a default value or a fixed one, but not both")
	case n.Get(Default) != "" && n.Get("use") == "required":
		return errors.New("a required attribute cannot have a default value")
	}
	return nil
}

// IsPositional reports whether the node is a record, or a group in one, whose children have fixed widths.
func (n *Node) IsPositional() bool {
	if n.Kind == Top {
		return false
	}
	structure := strings.ToLower(strings.TrimSpace(n.holder().annotated(Structure)))
	return structure == positional || structure == "" && n.Owner().IsPositional()
}

func (n *Node) setStructure(structure string) {
	n.annotate(Structure, structure)
	if n.IsPositional() {
		n.giveWidths()
	} else if n.spelled(ChildDelimiter) == "" && len(n.Members()) > 1 {
		n.setCharacters(ChildDelimiter, ",")
		n.annotate(ChildOrder, cmp.Or(n.annotated(ChildOrder), "infix"))
	}
}

// setNamespace changes the target namespace, and with it the prefixes by which the file refers to its own definitions.
func (s *Schema) setNamespace(space string) error {
	root, old := s.main.Root, s.main.space
	if space == "" || strings.ContainsAny(space, " '\"<>#") {
		return errors.New("a target namespace is a URI such as urn:example:orders, without spaces, quotes or #")
	}
	if old == xmldoc.XMLNamespace {
		return errors.New("this schema describes XML's own namespace, which cannot change")
	}
	for e := range root.All() {
		for name, value := range e.Attributes() {
			if value == old && (name == "xmlns" || strings.HasPrefix(name, "xmlns:")) {
				e.Set(name, space)
			}
		}
	}
	if _, hasDefault := root.Lookup("xmlns"); old == "" && !hasDefault {
		root.Declare("", space)
	}
	root.Set(TargetNamespace, space)
	s.main.space = space
	if old != "" {
		s.notef("Any stylesheet, filter or import that names %s must be changed too.", old)
	}
	return nil
}

// changeSort turns a field into an attribute, or an attribute into a field, at the same place in a flat file.
func (n *Node) changeSort() error {
	parent, index := n.Parent, n.Index()
	becomes := Field
	if n.Kind == Field {
		becomes = Attribute
	}
	switch {
	case n.use != n.declaration:
		return fmt.Errorf("%s refers to a declaration that others may share, so it stays what it is", n.Name())
	case n.Repeats() || parent.IsGroup():
		return fmt.Errorf("%s repeats or is in a group, which no attribute can", n.Name())
	}
	least, _ := n.Occurs()
	n.leaveParent()
	if err := parent.checkHolds(becomes); err != nil {
		return err
	}
	container, before := parent.placeFor(becomes == Attribute, index)
	if container.File != n.use.File {
		return fmt.Errorf("%s is declared in %s, and cannot move to a place in %s", n.Name(), n.use.File.Name, container.File.Name)
	}
	container.Move(n.use, before)
	n.use.Unset(MinOccurs, MaxOccurs, "nillable", "block", "use")
	n.Kind = becomes
	if becomes == Attribute {
		n.use.Rename("attribute")
		if least > 0 && n.Get(Default) == "" {
			n.use.Set("use", "required")
		}
	} else {
		n.use.Rename("element")
		if least == 0 {
			n.use.Set(MinOccurs, "0")
		}
	}
	if n.hasNamesakeIn(parent, n.Name()) {
		return fmt.Errorf("%s already has a node named %s", parent.Name(), n.Name())
	}
	parent.adopt(n, index)
	return nil
}
