package csharp

import (
	"math"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

func (in *Instance) atOffset(d dotnet.DateTime, offset value) value {
	if offset.n%dotnet.TicksPerMinute != 0 || offset.n > 14*dotnet.TicksPerHour || offset.n < -14*dotnet.TicksPerHour {
		panic(in.outOfRange("offset", "Offset must be in whole minutes, within plus or minus 14 hours."))
	}
	d.Offset = int16(offset.n / dotnet.TicksPerMinute)
	return ofZoned(d)
}

func offsetOf(d dotnet.DateTime) value { return value{n: int64(d.Offset) * dotnet.TicksPerMinute} }

func dateTimeOffsetMembers() []member {
	const unixEpoch = 719_162 * dotnet.TicksPerDay
	members := append(momentMembers(tDateTimeOffset), []member{
		constant("Self MaxValue", ofZoned(dotnet.DateTime{Ticks: dotnet.MaxTicks})),
		{"new(DateTime)", func(in *Instance, a []value) value { return ofZoned(in.withOffset(a[0])) }},
		{"new(DateTime, TimeSpan)", func(in *Instance, a []value) value { return in.atOffset(a[0].date(), a[1]) }},
		{"new(int, int, int, int, int, int, [int], TimeSpan)", func(in *Instance, a []value) value { return in.atOffset(in.newDate(a), a[7]) }},
		{"static Self Now", func(in *Instance, _ []value) value { return ofZoned(in.now()) }},
		{"static Self UtcNow", func(in *Instance, _ []value) value { return ofZoned(in.now().Universal()) }},
		{"TimeSpan Offset", func(_ *Instance, a []value) value { return offsetOf(a[0].date()) }},
		{"DateTime DateTime", func(_ *Instance, a []value) value { return value{n: a[0].date().Ticks} }},
		{"DateTime UtcDateTime", toUniversal},
		{"DateTime LocalDateTime", toLocal},
		{"Self ToUniversalTime()", func(_ *Instance, a []value) value { return ofZoned(a[0].date().Universal()) }},
		{"Self ToLocalTime()", func(in *Instance, a []value) value { return ofZoned(a[0].date().In(in.zone())) }},
		{"Self ToOffset(TimeSpan)", func(in *Instance, a []value) value {
			return in.addTicks(in.atOffset(a[0].date().Universal(), a[1]), a[1].n)
		}},
	}...)
	for _, unit := range timeUnits[3:] {
		members = append(members,
			member{"long ToUnixTime" + unit.name + "s()", func(_ *Instance, a []value) value {
				return value{n: a[0].date().Universal().Ticks/unit.ticks - unixEpoch/unit.ticks}
			}},
			member{"static Self FromUnixTime" + unit.name + "s(long)", func(in *Instance, a []value) value {
				limit := dotnet.MaxTicks / unit.ticks
				return in.addTicks(ofZoned(dotnet.DateTime{Ticks: unixEpoch}), min(max(a[0].n, -limit), limit)*unit.ticks)
			}})
	}
	return members
}

func timeSpanMembers() []member {
	plus := checkedOperation("+", tLong)
	minus := checkedOperation("-", tLong)
	add := func(in *Instance, a []value) value { return plus(in, a[0], a[1]) }
	subtract := func(in *Instance, a []value) value { return minus(in, a[0], a[1]) }
	ticks := func(_ *Instance, a []value) value { return value{n: a[0].n} }
	sum := func(units []timeUnit) native {
		return func(in *Instance, a []value) (total value) {
			for i, amount := range a {
				total = plus(in, total, checkedOperation("*", tLong)(in, amount, value{n: units[i].ticks}))
			}
			return total
		}
	}
	members := append(scalarMembers(tTimeSpan)(), []member{
		constant("Self Zero", value{}), constant("Self MinValue", value{n: math.MinInt64}), constant("Self MaxValue", value{n: math.MaxInt64}),
		{"new(long)", ticks}, {"static Self FromTicks(long)", ticks}, {"long Ticks", ticks},
		{"new(int, int, int)", sum(timeUnits[1:])}, {"new(int, int, int, int, [int])", sum(timeUnits[:])},
		{"Self Add(Self)", add}, {"static Self +(Self, Self)", add}, {"Self Subtract(Self)", subtract}, {"static Self -(Self, Self)", subtract},
		{"Self Negate()", func(in *Instance, a []value) value { return minus(in, value{}, a[0]) }},
		{"Self Duration()", func(_ *Instance, a []value) value { return value{n: max(a[0].n, -a[0].n)} }},
		{"static int Compare(Self, Self)", compareValues},
	}...)
	for _, unit := range timeUnits {
		members = append(members, constant("long TicksPer"+unit.name, value{n: unit.ticks}),
			member{"int " + unit.name + "s", func(_ *Instance, a []value) value { return value{n: a[0].n / unit.ticks % unit.cycle} }},
			member{"double Total" + unit.name + "s", func(_ *Instance, a []value) value { return ofFloat(float64(a[0].n) * (1 / float64(unit.ticks))) }},
			member{"static Self From" + unit.name + "s(double)", func(in *Instance, a []value) value {
				ticks, ok := unit.span(a[0])
				if !ok {
					panic(in.exception("OverflowException", "TimeSpan overflowed because the duration is too long."))
				}
				return value{n: ticks}
			}})
	}
	return members
}
