package inventory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/property"
)

// A flow is what is known, without data, of the messages that one place publishes.
//
// Each condition of a subscription is either settled by that, or left open to the message's content. A subscriber is on
// the route unless each group of its filter has a condition that is settled as false.
type flow struct {
	// promoted is the properties whose values are known. Those of settled that it lacks are known to be absent.
	promoted property.List
	// types are the types that the messages may have. If there are none, isTyped says whether they have any.
	types   []string
	isTyped bool
	// mayBeOther says that types are only those that a port is meant for. A filter that names the port may take another.
	mayBeOther bool
	// hasFields says that a schema, a custom component or an orchestration may promote more.
	hasFields bool
	// isReport says that they are the error reports of failed messages.
	isReport bool
}

var (
	sendPortName    = property.OfBizTalk("BTS.SPName")
	inboundAdapter  = property.OfBizTalk("BTS.InboundTransportType")
	inboundAddress  = property.OfBizTalk("BTS.InboundTransportLocation")
	errorType       = property.OfBizTalk("ErrorReport.ErrorType")
	failedOnReceive = property.OfBizTalk("ErrorReport.ReceivePortName")
	failedOnSend    = property.OfBizTalk("ErrorReport.SendPortName")

	// settled are the properties that only the place of publishing decides.
	settled = []*property.Definition{
		property.ReceivePortName, sendPortName, inboundAdapter, inboundAddress, failedOnReceive, failedOnSend,
		property.OfBizTalk("BTS.ReceiveLocationName"), property.OfBizTalk("BTS.SPID"), property.OfBizTalk("BTS.SPGroupID"),
		property.OfBizTalk("BTS.PartnerService"), property.OfBizTalk("BTS.PartnerPort"), property.OfBizTalk("BTS.AckType"),
	}
)

func promote(d *property.Definition, value string) property.Property {
	return property.System(d, value, true)
}

// verdict is what a flow says of a condition.
type verdict int

const (
	never verdict = iota
	open
	always
)

func verdictOf(holds bool) verdict {
	if holds {
		return always
	}
	return never
}

func (f *flow) judge(c *property.Condition) verdict {
	isSettled := slices.ContainsFunc(settled, func(d *property.Definition) bool { return d != nil && d.ID == c.ID })
	isOfReports := c.Space == errorType.Space
	switch {
	case isSettled || f.promoted.Get(c.ID) != nil:
		return verdictOf(c.Holds(f.promoted))
	case isOfReports != f.isReport:
		// An error report has nothing else promoted.
		return never
	case c.ID == property.MessageType.ID:
		return f.judgeType(c)
	case f.isReport || f.hasFields || !isOfContent(c):
		// An adapter may promote BizTalk's own properties.
		return open
	}
	return never
}

func (f *flow) judgeType(c *property.Condition) verdict {
	matches := 0
	for _, messageType := range f.types {
		if c.Holds(property.List{promote(property.MessageType, messageType)}) {
			matches++
		}
	}
	if len(f.types) == 0 && f.isTyped || 0 < matches && matches < len(f.types) {
		return open
	}
	return verdictOf(matches > 0)
}

// match reports whether a message of the flow may pass a filter, and gives the conditions that are left open, or "".
func (f *flow) match(filter property.Predicate) (when string, mayPass bool) {
	var ways []string
	for _, group := range filter {
		undecided, isPossible := f.judgeGroup(group)
		if isPossible && len(undecided) == 0 {
			return "", true
		}
		if isPossible {
			ways = append(ways, describe(undecided))
		}
	}
	return strings.Join(slices.Compact(ways), " or "), len(ways) > 0
}

func (f *flow) judgeGroup(group []property.Condition) (undecided []property.Condition, isPossible bool) {
	// A filter that names the port is meant for its messages, whatever they turn out to hold.
	namesPort := namesAnyPort(group)
	for _, c := range group {
		switch verdict := f.judge(&c); {
		case verdict == open, verdict == never && f.mayBeOther && namesPort && isOfContent(&c):
			undecided = append(undecided, c)
		case verdict == never:
			return nil, false
		}
	}
	return undecided, len(group) > 0
}

func namesAnyPort(group []property.Condition) bool {
	return slices.ContainsFunc(group, func(c property.Condition) bool { return c.ID == property.ReceivePortName.ID || c.ID == sendPortName.ID })
}

// isOfContent reports whether a condition is on a message's type, or on a property that is not BizTalk's own.
// Only those have a prefix in their label.
func isOfContent(c *property.Condition) bool {
	return c.ID == property.MessageType.ID || c.Label() == c.Name
}

func describe(conditions []property.Condition) string {
	phrases := make([]diag.Phrase, len(conditions))
	for i := range conditions {
		phrases[i] = conditions[i].Phrase()
	}
	return diag.Join(phrases, " and ").String()
}

// afterMaps returns the types that some become in a port with maps. It is nil if they are unknown.
func afterMaps(types []string, maps []*mapPart) []string {
	var results []string
	for _, messageType := range types {
		result := messageType
		for _, m := range maps {
			if m.source == "" {
				// A map that does not load may be for any type.
				return nil
			}
			if m.source == messageType {
				result = cmp.Or(m.target, messageType)
			}
		}
		results = append(results, result)
	}
	return results
}
