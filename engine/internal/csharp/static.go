package csharp

import (
	"slices"
	"strings"
)

// Static fields outlive a message. If one message can see what an earlier one did to them, the class
// keeps state, and its messages must be mapped one at a time. Most static fields are only tables,
// which should not cost that, so the compiler tries to prove that a class keeps none:
//
//   - Assigning to a static field is state.
//   - So is an initialiser that would not give the same result twice, since it reads the clock, say.
//   - Each mention of a static field that holds a changeable object is presumed to change it. The mention
//     travels with the operand through calls that only look at their arguments, and is cleared once the
//     result can no longer lead back to the object: names[code].Length is an int, for example.
//
// A mention that goes anywhere else, such as into a variable or a method of the script, is never cleared.
// So the proof can fail for a class that keeps no state, which costs speed, but not the other way round.

// mention is one place where a script names a static field whose object could be changed.
type mention struct{ isCleared bool }

// KeepsState reports whether a message may depend on the messages before it, by way of static fields.
func (c *Class) KeepsState() bool { return c.keepsState }

// readVariable compiles the reading of a variable, and notes the mention if it needs clearing.
func (c *compiler) readVariable(v *variable) operand {
	c.noteCapture(v)
	o := v.operand()
	o.isStored = true
	if v.outside != nil {
		use := &outsideUse{name: v.outside.name, owner: new(o)}
		return c.fromOutside(use, o.span, o.eval)
	}
	if v.isStatic {
		return c.mentioned(o)
	}
	return o
}

// mentioned marks the value of a static field. What a type's own initialiser does to it is no state.
func (c *compiler) mentioned(o operand) operand {
	if !o.t.isImmutable() && !o.t.isOutside && !c.isInitialiser {
		m := &mention{}
		c.mentions = append(c.mentions, m)
		o.mentions = []*mention{m}
	}
	return o
}

// clearMentions says that nothing can change an object by way of this operand.
func (o operand) clearMentions() {
	for _, m := range o.mentions {
		m.isCleared = true
	}
}

// derivedFrom says that an operand is computed from others without changing them.
func (o operand) derivedFrom(sources ...operand) operand {
	o.mentions = nil
	for _, source := range sources {
		if o.t.isImmutable() {
			source.clearMentions()
		} else {
			o.mentions = append(o.mentions, source.mentions...)
		}
	}
	return o
}

// isImmutable reports whether nothing that a value of the type leads to can be changed.
func (t *typ) isImmutable() bool {
	if t.isValue() && !t.isOwnStruct() {
		holdsMutable := slices.ContainsFunc(t.args, func(arg *typ) bool { return !arg.isImmutable() })
		return !holdsMutable && t.name != "DictionaryEntry"
	}
	if t.kind == nullableKind {
		return t.element.isImmutable()
	}
	return t == tText || t.declared == nil && hasWord(" string void Type Regex Match Group GroupCollection MatchCollection Encoding UTF8Encoding ASCIIEncoding "+
		"UnicodeEncoding StringComparer TimeZoneInfo TextInfo Calendar GregorianCalendar XPathDocument ", t.name)
}

// onlyReads reports whether a library member leaves its receiver and its arguments as they are.
func (f *callable) onlyReads() bool {
	switch {
	case strings.HasSuffix(f.name, "="):
		return false
	case slices.ContainsFunc(f.params, func(p parameter) bool { return p.mode == "out" && !p.t.isImmutable() }):
		return false
	case f.property, f.owner.isImmutable(), f.owner.name == "Convert":
		return true
	}
	return hasWord(" this BinarySearch Contains ContainsKey ContainsValue Equals GetAbbreviatedDayName GetAbbreviatedMonthName GetAttribute "+
		"GetByIndex GetDayName GetKey GetLength GetLowerBound GetMonthName GetUpperBound GetValue IndexOf LastIndexOf Peek "+
		"SelectNodes SelectSingleNode ToString TryGetValue ", f.name)
}

// isUnrepeatable reports whether a library member may do something else when it is called again.
func (f *callable) isUnrepeatable() bool {
	return hasWord(" Now UtcNow Today NewGuid CurrentCulture= ", f.name) || f.owner.name == "Random"
}

// keepsState gives the verdict, once everything has been compiled.
func (c *compiler) keepsState() bool {
	initialisers := c.class.setStatics.reachable()
	for _, t := range c.class.declaredTypes {
		if m := t.declared.setStatics; m != nil {
			initialisers = append(initialisers, m.reachable()...)
		}
	}
	return c.assignsStatic ||
		slices.ContainsFunc(c.mentions, func(m *mention) bool { return !m.isCleared }) ||
		slices.ContainsFunc(initialisers, func(m *Method) bool { return m.isUnrepeatable })
}
