package xlang_test

import (
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/enginetest"
)

const (
	fail     = `e = new System.ArgumentException("bad"); throw e;`
	declareE = "System.ArgumentException e;"
	hour     = "new System.TimeSpan(1, 0, 0)"
)

var sayTime = say(`System.DateTime.UtcNow.ToString("d HH:mm:ss")`)

func try(body string, handlers ...string) string {
	return "scope { body {" + body + "} exceptions {" + strings.Join(handlers, "") + "} }"
}

func catch(what, body string) string { return "catch (" + what + ") {" + body + "}" }

// undoable is a transaction that says so when it is compensated.
func undoable(name, declarations, body, undone string) string {
	return "scope atomic transaction " + name + " {" + declarations + "body {" + body + "} compensation () {" + say(undone) + "} }"
}

func TestControl(t *testing.T) {
	play(t, []scenario{{
		name: "decisions and loops",
		services: flow("System.Int32 interface = 0;", `while (interface < 3) { interface = interface + 1;
			if (interface == 1) {`+say(`"one"`)+`} else if (interface == 2) {`+say(`"two"`)+`} else {`+say(`"many"`)+`} }`),
		sent: []string{"one", "two", "many"},
	}, {
		name:     "delays by span and by date",
		services: flow("", "delay new System.TimeSpan(2, 1, 0, 0);"+sayTime+"delay new System.DateTime(2024, 5, 9, 1, 2, 3);"+sayTime),
		sent:     []string{"3 10:00:00", "9 01:02:03"},
	}, {
		name:     "branches wait side by side",
		services: flow("", "parallel { task { delay "+hour+";"+say(`"slow"`)+"} task {"+say(`"quick"`)+"delay "+hour+"; } }"+sayTime),
		sent:     []string{"quick", "slow", "1 10:00:00"},
	}, {
		name:     "an exception in one branch stops the others",
		services: flow(declareE, try("parallel { task { delay "+hour+";"+say(`"never"`)+"} task {"+fail+"} }", "catch {"+sayTime+"}")),
		sent:     []string{"1 09:00:00"},
	}, {
		name: "handlers are tried in order, by base type",
		services: flow(declareE, try(try(fail, catch("System.FormatException x", say(`"wrong"`)), catch("System.SystemException x", say("x.Message")+"throw;")),
			catch("System.Exception again", say("again.GetType().Name")))),
		sent: []string{"bad", "ArgumentException"},
	}, {
		name:     "what was sent before an uncaught exception stays sent",
		services: flow(declareE, sayID+fail),
		sent:     []string{"A"}, states: "suspended", reported: "System.ArgumentException: bad",
	}, {
		name:     "no handler catches terminate",
		services: flow("", try(`terminate "enough";`, "catch {"+sayID+"}")),
		states:   "terminated",
	}, {
		name:     "an atomic scope's timeout interrupts nothing",
		services: flow("", "scope atomic transaction T timeout new System.TimeSpan(0, 0, 0) { body {"+say(`"done"`)+"} }"),
		sent:     []string{"done"},
	}, {
		name: "a timeout passes the handlers inside its scope",
		services: flow("", "scope longrunning transaction T timeout "+hour+" { body {"+
			try("parallel { task { delay new System.TimeSpan(9, 0, 0); } }", "catch {"+say(`"inner"`)+"}")+
			"} exceptions {"+catch("Microsoft.XLANGs.BaseTypes.TimeoutException x", sayTime)+"} }"+say(`"" + succeeded(T)`)),
		sent: []string{"1 10:00:00", "False"},
	}, {
		name: "a call passes values, references and messages",
		services: flow("System.Int32 n;", "n = 1; call Acme.Other (order, n + 1, ref n, out ack);"+say("ack(Id) + n")) +
			other("", "message Order given, System.Int32 step, ref System.Int32 total, out message Ack made",
				"total = total + step; delay "+hour+"; construct made { transform (made) = Acme.ToAck (given); }"),
		sent: []string{"A3"},
	}, {
		name:     "suspend in a called orchestration suspends its caller",
		services: flow("", "call Acme.Other ();"+sayID) + other("", "", `suspend "look";`),
		states:   "suspended", reported: "suspended itself: look",
	}})
}

func TestTransactions(t *testing.T) {
	const retry = "Microsoft.XLANGs.BaseTypes.RetryTransactionException"
	longRunning := func(body, handlers string) string {
		return "scope longrunning transaction L { body {" + body + "} exceptions {" + handlers + "} }"
	}
	both := undoable("A", "", "", `"undo A"`) + undoable("B", "", "", `"undo B"`)
	play(t, []scenario{{
		name: "an atomic scope that fails leaves no trace",
		services: flow(declareE+"System.Int32 n; System.Collections.ArrayList list;", "n = 1; list = new System.Collections.ArrayList();"+
			try("scope atomic transaction A { body { n = 2; list.Add(n); exec Acme.Other ();"+sayID+fail+"} }", "catch { }")+say(`n + " " + list.Count`)) +
			other("", "", say(`"started"`)),
		sent: []string{"1 0"},
	}, {
		name: "an atomic scope sends all or nothing",
		services: flow(direct+"port uses Orders Box;",
			try("[Microsoft.XLANGs.BaseTypes.Transaction(Retry=false)] scope atomic transaction A { body {"+sayID+"send (Box.Put, order); } }", "catch {"+sayTime+"}")),
		sent: []string{"1 09:00:00"},
	}, {
		name: "a retry waits as long as it is told",
		services: flow(retry+" again;", "scope atomic transaction A { body {"+sayTime+
			"if (System.DateTime.UtcNow.Hour < 11) { again = new "+retry+"(); again.DelayFor = "+hour+"; throw again; } } }"),
		sent: []string{"1 11:00:00"},
	}, {
		name:     "retries run out",
		services: flow("", try("scope atomic transaction A { body { throw new "+retry+"(); } }", "catch { }")),
		states:   "suspended", reported: "after 21 retries",
	}, {
		name:     "with no handler, inner transactions are undone in reverse",
		services: flow(declareE, try(longRunning(both+undoable("C", "", fail, `"undo C"`), ""), "catch {"+sayID+"}")),
		sent:     []string{"undo B", "undo A", "A"},
	}, {
		name:     "a handler compensates only what it names, and only once",
		services: flow(declareE, longRunning(both+fail, "catch { compensate A (); compensate A (); }")),
		sent:     []string{"undo A"},
	}, {
		name: "each round of a loop is undone with its own variables",
		services: flow(declareE+"System.Int32 i;",
			longRunning("while (i < 3) { i = i + 1;"+undoable("A", "System.Int32 own;", "own = i;", `"undo " + own`)+"}"+fail, "catch { compensate L (); }")),
		sent: []string{"undo 3", "undo 2", "undo 1"},
	}})
}

func TestWhatIsMissingFailsOnlyWhatReachesIt(t *testing.T) {
	for name, lack := range map[string]struct{ declarations, statement, reported string }{
		"an omission":      {"", "\n#error \"No Expression.\"\n", "left statements out here: No Expression."},
		"a schema":         {"message Gone.Invoice gone;", "construct gone { gone = order; }", "Gone.Invoice"},
		"a map":            {"", "construct ack { transform (ack) = Gone.Map (order); }", "Gone.Map"},
		"an orchestration": {"", "call Gone.Flow ();", "Gone.Flow"},
		"a stand-in":       {"", "Gone.Store.Save(order);", "Gone.Store.Save"},
		"a field":          {"", say("order.Colour"), "no distinguished field Colour"},
		"a construct":      {"", "order.Count = 1;", "only inside a construct shape"},
	} {
		t.Run(name, func(t *testing.T) {
			services := flow(lack.declarations, "if (order.Count > 1) {"+try(lack.statement, "catch { }")+"}"+sayID)
			r := run(t, tree(services), order("A", 1), order("B", 2))
			if r.states() != "completed suspended" || len(r.sent) != 1 {
				t.Errorf("the states are %s, and %v was sent", r.states(), r.sent)
			}
			enginetest.MustContain(t, r.reports, lack.reported, "Flow.odx:")
		})
	}
}

func TestEndlessWorkMeetsALimit(t *testing.T) {
	echo := direct + "port implements Anything From;" + direct + "port uses Orders Box; message System.Xml.XmlDocument any;"
	for name, endless := range map[string]struct{ services, reported string }{
		"a loop":                {flow("", try("while (true) { }", "catch { }")), "round its loops"},
		"a recursion":           {flow("", "call Acme.Other ();") + other("", "", "call Acme.Other ();"), "call each other"},
		"a chain of starts":     {flow("", "exec Acme.Other ();") + other("", "", "exec Acme.Other ();"), "each caused by the one before"},
		"a message to its self": {flow("", "") + other(echo, "", "activate receive (From.Put, any); order = any; send (Box.Put, order);"), "each caused by the one before"},
	} {
		t.Run(name, func(t *testing.T) {
			enginetest.MustContain(t, run(t, tree(endless.services), order("A", 1)).reports, "orchestration-limit", endless.reported)
		})
	}
}
