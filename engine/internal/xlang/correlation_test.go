package xlang_test

import (
	"strings"
	"testing"
	"time"
)

const (
	firstOfConvoy = "activate receive (In.Put, order, initialize same);"
	direct        = "[Microsoft.XLANGs.BaseTypes.DirectBinding()]"
)

var (
	sayID = say("order(Id)")

	parallelConvoy = bare("", `parallel {
		task { activate receive (In.Put, order, initialize same); }
		task { activate receive (In.Confirm, ack, initialize same); }
	}`+say(`same(Id) + order.Count + ack.Word`))

	collector = bare("System.Boolean more; System.Int32 sum;", firstOfConvoy+`more = true; sum = order.Count;
		while (more) { listen {
			until receive (In.Put, order, same) { sum = sum + order.Count; }
			timeout new System.TimeSpan(0, 5, 0) { more = false; }
		} }`+say("order(Id) + sum"))
)

func TestCorrelation(t *testing.T) {
	play(t, []scenario{{
		name:     "each answer finds its instance",
		services: bare("", firstOfConvoy+"receive (In.Confirm, ack, same);"+say("order(Id) + ack.Word")),
		inputs:   inputs{order("A", 1), order("B", 1), order("C", 1), ack("B", "b"), ack("A", "a")},
		sent:     []string{"Bb", "Aa"}, states: "completed completed waiting",
	}, {
		name:     "an early message waits for its receive",
		services: bare("", firstOfConvoy+"delay new System.TimeSpan(1, 0, 0, 0); receive (In.Confirm, ack, same);"+say("ack.Word")),
		inputs:   inputs{order("A", 1), ack("A", "early")},
		sent:     []string{"early"},
	}, {
		name:     "a sequential convoy ends with a timeout",
		services: collector,
		inputs:   inputs{order("A", 1), order("B", 10), pause(4 * time.Minute), order("A", 2), pause(4 * time.Minute), order("A", 4), order("B", 20)},
		sent:     []string{"B10", "A7", "B20"}, states: "completed completed completed",
	}, {
		name:     "either branch of a parallel convoy activates",
		services: parallelConvoy,
		inputs:   inputs{ack("A", "a"), order("B", 2), order("A", 1), ack("B", "b"), ack("C", "c")},
		sent:     []string{"A1a", "B2b"}, states: "completed completed waiting",
	}, {
		name:     "a second message for one branch of a parallel convoy is a zombie",
		services: parallelConvoy,
		inputs:   inputs{order("A", 1), order("A", 2), ack("A", "a")},
		sent:     []string{"A1a"}, states: "suspended", reported: "zombie",
	}, {
		name:     "a message after the last receive is a zombie",
		services: bare("", firstOfConvoy+"receive (In.Put, order, same); delay new System.TimeSpan(0, 1, 0);"+sayID),
		inputs:   inputs{order("A", 1), order("A", 2), order("A", 3)},
		sent:     []string{"A"}, states: "suspended", reported: "1 of its messages still unread",
	}, {
		name: "a message for the branch that lost is a zombie",
		services: bare("", firstOfConvoy+`listen { until receive (In.Confirm, ack, same) { } timeout new System.TimeSpan(0, 1, 0) { } }
			delay new System.TimeSpan(1, 0, 0);`),
		inputs: inputs{order("A", 1), pause(2 * time.Minute), ack("A", "late")},
		states: "suspended", reported: "zombie",
	}, {
		name: "a set in a scope is new in each round",
		services: flow("System.Int32 i; message Order copy;", `while (i < 2) { i = i + 1; scope { correlation ByID own; body {
			construct copy { copy = order; copy(Id) = "n" + i; }
			send (Out.Put, copy, initialize own);
			receive (In.Confirm, ack, own);`+say("ack.Word")+"} } }"),
		inputs: inputs{at("Main.In", "<Order><Id/></Order>"), ack("n1", "one"), ack("n2", "two")},
		sent:   []string{"<Order><Id>n1</Id></Order>", "one", "<Order><Id>n2</Id></Order>", "two"},
	}, {
		name:     "a send must agree with the set that it follows",
		services: bare("", firstOfConvoy+`construct order { order = order; order(Id) = "Z"; } send (Out.Put, order, same);`),
		states:   "suspended", reported: "CorrelationViolationException",
	}, {
		name:     "a listen may activate by any branch",
		services: bare("", "listen { until activate receive (In.Put, order) {"+sayID+"} until activate receive (In.Confirm, ack) {"+say("ack.Word")+"} }"),
		inputs:   inputs{ack("A", "a"), order("B", 1)},
		sent:     []string{"a", "B"}, states: "completed completed",
	}})
}

func TestAWaitingInstanceSaysForWhat(t *testing.T) {
	r := run(t, tree(parallelConvoy), order("A", 1))
	if awaits := strings.Join(r.Instances[0].Awaits, "\n"); !strings.Contains(awaits, "Ack") || !strings.Contains(awaits, "'A'") {
		t.Errorf("it awaits %q", awaits)
	}
}

// other is a second service, with ports of its own.
func other(declarations, parameters, body string) string {
	return "service Other { port uses Anything Out; message System.String line; message Order order; message Ack ack;" + declarations +
		"body (" + parameters + ") {" + body + "} }"
}

func TestPorts(t *testing.T) {
	const partner = `[Microsoft.XLANGs.BaseTypes.DirectBinding(typeof(Acme.Other), "From")]`
	const ask = "port uses Asking Desk; message Refusal refusal;"
	askAndSay := "scope { body { send (Desk.Ask, order); receive (Desk.Ask, ack);" + say("ack.Word") +
		"} exceptions { catch (Desk.Ask.Refused no) {" + say(`"refused: " + no.Why`) + "} } }"
	play(t, []scenario{{
		name: "the message box routes by a filter on what a set promotes",
		services: "correlationtype ByRoute { Route };" +
			flow(direct+"port uses Orders Box; correlation ByRoute route;",
				`construct order { order = order; order(Route) = "north"; } send (Box.Put, order, initialize route);`) +
			other(direct+"port implements Orders From;", "",
				`activate ((Route == "north" || Route == "south") && (Id exists)) receive (From.Put, order);`+say("order(Route) + order(BTS.ReceivePortName)")),
		sent: []string{"northMain.In"}, states: "completed completed",
	}, {
		name:     "a direct send that nobody takes throws",
		services: flow(direct+"port uses Orders Box;", "scope { body { send (Box.Put, order); } exceptions { catch (System.Exception e) {"+say("e.GetType().Name")+"} } }"),
		sent:     []string{"PersistenceException"},
	}, {
		name: "a partner answers, or gives a fault",
		services: flow(partner+ask, askAndSay) + other(partner+"port implements Asking From; message Refusal refusal; System.Xml.XmlDocument doc;", "", `activate receive (From.Ask, order);
			if (order.Count > 1) {
				doc = new System.Xml.XmlDocument(); doc.LoadXml("<Refusal><Id/><Why>many</Why></Refusal>");
				refusal = doc; send (From.Ask.Refused, refusal);
			} else {
				doc = new System.Xml.XmlDocument(); doc.LoadXml("<Ack><Id/><Word>fine</Word></Ack>");
				ack = doc; send (From.Ask, ack);
			}`),
		inputs: inputs{order("A", 1), order("B", 2)},
		sent:   []string{"fine", "refused: many"}, states: "completed completed completed completed",
	}, {
		name:     "a reply is the response",
		services: flow(ask, askAndSay),
		more: []string{"debatch.yaml", "replies: {Main.Desk: [yes.xml, no.xml, odd.xml]}",
			"yes.xml", "<Ack><Id/><Word>yes</Word></Ack>", "no.xml", "<Refusal><Id/><Why>closed</Why></Refusal>", "odd.xml", "<Order><Id/></Order>"},
		inputs: inputs{at("Main.In", small), at("Main.In", small), at("Main.In", small)},
		sent:   []string{small, "yes", small, "refused: closed", small}, states: "completed completed suspended", reported: "UnexpectedMessageTypeException",
	}, {
		name:     "no handler takes a missing reply",
		services: flow(ask, "scope { body { send (Desk.Ask, order); receive (Desk.Ask, ack); } exceptions { catch { } } }"),
		inputs:   inputs{at("Main.In", small)},
		sent:     []string{small}, states: "suspended", reported: "needs-reply",
	}, {
		name: "a self-correlating port brings each child's answer home",
		services: flow("[Microsoft.XLANGs.BaseTypes.DirectBinding(Microsoft.XLANGs.BaseTypes.DirectBinding.SelfCorrelating.On)] port implements Orders Back;",
			"exec Acme.Other (Back, order); receive (Back.Confirm, ack);"+say("order(Id) + ack(Id)")) +
			other("", "port uses Orders home, message Order given",
				"delay new System.TimeSpan(0, given.Count, 0); construct ack { transform (ack) = Acme.ToAck (given); } send (home.Confirm, ack);"),
		inputs: inputs{order("A", 9), order("B", 1)},
		sent:   []string{"BB", "AA"}, states: "completed completed completed completed",
	}, {
		name:     "a dynamic port needs an address",
		services: flow("port uses dynamic Anything Far;", `if (order.Count > 1) { Far(Microsoft.XLANGs.BaseTypes.Address) = "mailto:desk"; } construct line { line = "x"; } send (Far.Put, line);`),
		inputs:   inputs{order("A", 2), order("B", 1)},
		sent:     []string{"x"}, states: "completed suspended", reported: "has been given no address",
	}, {
		name: "a role link has a port for each port type",
		services: "servicelinktype Trade { Seller { Orders }; Buyer { Anything }; };" + bare("servicelink implements Trade.Seller Link;", `
			activate receive (Link[Acme.Orders].Put, order);
			Link(Microsoft.XLANGs.BaseTypes.DestinationParty) = new Microsoft.XLANGs.BaseTypes.Party("North", "OrganizationName");
			send (Link[Acme.Anything].Put, order);`),
		inputs: inputs{at("Main.Link.Orders", small)},
		sent:   []string{small},
	}})
}

const small = "<Order><Id>A</Id></Order>"

func TestTheTraceLeavesOnlyTheBranchesThatHaveEnded(t *testing.T) {
	trace := runWith(t, tree(parallelConvoy), true, inputs{ack("A", "a")}).trace
	if strings.Contains(trace, "left branch 1") || !strings.Contains(trace, "left branch 2") {
		t.Error(trace)
	}
}
