package csharp

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// Objects of outside types, which keep only the properties that were set on them.

// outsideExceptions lists the well-known ones under the nearest base that the library has, since that decides which catch takes them.
var outsideExceptions = map[string]string{
	"IOException":               " FileNotFoundException DirectoryNotFoundException EndOfStreamException PathTooLongException FileLoadException ",
	"InvalidOperationException": " WebException ObjectDisposedException ",
	"SystemException": " ConfigurationException ConfigurationErrorsException InvalidDataException DataException SqlException SecurityException " +
		"SerializationException XmlSchemaException XmlSchemaValidationException XsltException OperationCanceledException CryptographicException ",
}

func baseOfOutsideException(name string) *typ {
	for base, names := range outsideExceptions {
		if hasWord(names, name) {
			return findType(base, 0)
		}
	}
	return tException
}

// outsideExceptionMembers has a constructor that takes anything: the first string is the message, and an exception the inner one.
func outsideExceptionMembers() []member {
	return []member{{"new(params object[])", func(in *Instance, a []value) value {
		var message, inner value
		for _, arg := range slices.Backward(a[0].Items()) {
			if arg.isString() {
				message = arg
			} else if arg.typ().isA(tException) {
				inner = arg
			}
		}
		return in.newException(message, inner, value{})
	}}}
}

// newOutside compiles the making of an outside object. Its arguments are evaluated, and forgotten.
func (c *compiler) newOutside(t *typ, args []argument, at diag.Span) operand {
	var given []operand
	for _, a := range args {
		if a.t != tLambda {
			given = append(given, c.outsideArgument(a.operand))
		}
	}
	return operand{t: t, eval: c.withArguments(given, at, func(in *Instance, _ []value) value {
		in.allocate(objectSize)
		return value{ref: &object{t: t, data: keptProperties{}}}
	})}
}

// keptProperties marks an outside object. Its items are the names and the texts of the properties that were set.
type keptProperties struct{}

func propertyKey(name string, args []string) string {
	return name + "\x00" + strings.Join(args, "\x00")
}

// keptProperty returns where an outside object keeps a property, or nil.
func keptProperty(owner value, name string, args []string) *value {
	if _, ok := owner.Data().(keptProperties); !ok {
		return nil
	}
	items, key := owner.Items(), propertyKey(name, args)
	for i := 0; i < len(items); i += 2 {
		if items[i].string() == key {
			return &items[i+1]
		}
	}
	return nil
}

// outsidePlace compiles a property or an element of something outside, as the target of an assignment.
func (c *compiler) outsidePlace(use outsideUse, indexes []operand, at diag.Span) (p place) {
	owner := known(tObject, value{})
	if use.owner != nil {
		owner = c.hold(&p, *use.owner)
		use.owner = &owner
	}
	p.get = c.callOutside(use, plainArguments(indexes...), at)
	p.get.outside.drop()
	p.takes = tObject
	p.isOutside = true
	c.setOutside[use.name] = true
	p.set = c.storing(tObject, func(v operand) evaluator {
		return c.withArguments(append([]operand{owner, v}, p.get.outside.args...), at, func(in *Instance, a []value) value {
			args, text := textsOf(a[2:]), textForOutside(in, a[1:])
			_, canKeep := a[0].Data().(keptProperties)
			in.spend(len(a[0].Items()))
			if kept := keptProperty(a[0], use.name, args); kept != nil {
				*kept = text
			} else if canKeep {
				in.edit(a[0], 0, 0, ofString(propertyKey(use.name, args)), text)
			}
			if isLogging(use.name) {
				in.record(use.name, append(args, text.string()))
			}
			return value{}
		})
	})
	return p
}

// isHousekeeping knows the methods of an outside object that only prepare it or put it away.
func isHousekeeping(method string) bool {
	return hasWord(" Add AddWithValue AddRange Clear Close Dispose Flush RefMessage ", method)
}
