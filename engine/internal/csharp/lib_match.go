package csharp

import (
	"strconv"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

func groupNamed(m *regexp2.Match, name string) *regexp2.Group {
	if m == nil || name == "" {
		return nil
	}
	if number, err := strconv.Atoi(name); err == nil {
		return m.GroupByNumber(number)
	}
	return m.GroupByName(name)
}

func groupMembers() []member {
	return []member{
		{"bool Success", func(_ *Instance, a []value) value { return ofBool(captureOf(a[0]).group != nil) }},
		{"string Value", func(in *Instance, a []value) value { return ofString(in.toString(a[0])) }},
		{"int Length", func(in *Instance, a []value) value { return ofInt(dotnet.UnitCount(in.toString(a[0]))) }},
		{"int Index", func(_ *Instance, a []value) value {
			if group := captureOf(a[0]).group; group != nil {
				return ofInt(group.RuneIndex)
			}
			return value{}
		}},
	}
}

func matchMembers() []member {
	return []member{
		{"GroupCollection Groups", func(_ *Instance, a []value) value {
			c := captureOf(a[0])
			groups := []value{a[0]}
			for i := 1; c.match != nil && i < c.match.GroupCount(); i++ {
				groups = append(groups, c.value(tGroup, c.match, &c.match.Groups()[i]))
			}
			return ofItems(groups)
		}},
		{"Match NextMatch()", func(in *Instance, a []value) value {
			c := captureOf(a[0])
			defer in.spendTimeSince(time.Now())
			next, err := c.FindNextMatch(c.match)
			in.checkBacktracking(err)
			return c.matchValue(next)
		}},
		{"string Result(string)", func(in *Instance, a []value) value {
			c := captureOf(a[0])
			if c.match == nil {
				panic(in.exception("NotSupportedException", "Result cannot be called on a failed Match."))
			}
			return ofBuffer(in.substitute([]byte{}, a[1].string(), c.search, c.match))
		}},
	}
}

func matchCollectionMembers() []member {
	return []member{{"int Count", countItems}, {"Match this(int)", func(in *Instance, a []value) value { return *listItem(in, a) }}}
}

func groupCollectionMembers() []member {
	group := func(in *Instance, a []value) value {
		c := captureOf(in.items(a[0])[0])
		return c.value(tGroup, c.match, groupNamed(c.match, in.toString(a[1])))
	}
	return []member{{"int Count", countItems}, {"Group this(object)", group}}
}
