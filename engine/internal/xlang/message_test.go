package xlang_test

import "testing"

const helper = `using System.IO; using System.Xml; using Microsoft.XLANGs.BaseTypes;
namespace Acme {
	public class Note { public string Text; public int Size; }
	public static class Helper {
		public static string Describe(XLANGMessage m) {
			string all = m.Count + ":" + m.GetPropertyValue(typeof(Acme.Id));
			for (int i = 0; i < m.Count; i++) all += " " + m[i].Name;
			return all;
		}
		public static void Fill(XLANGMessage m, string text) { m[0].LoadFrom(new MemoryStream(System.Text.Encoding.UTF8.GetBytes(text))); }
		public static string Read(XLANGPart p) { return new StreamReader((Stream)p.RetrieveAs(typeof(Stream))).ReadToEnd(); }
	}
}`

func TestMessages(t *testing.T) {
	const parcel = "messagetype Parcel { System.String label; body Order main; Note note; }; porttype Parcels { oneway Put { Parcel }; };"
	const doc = "System.Xml.XmlDocument doc; message Order copy; message System.Xml.XmlDocument any;"
	classes := []string{"Helper.cs", helper}
	play(t, []scenario{{
		name: "a message of several parts crosses the message box, body first",
		services: parcel + flow(direct+"port uses Parcels Box; message Parcel parcel;", `construct parcel {
				parcel.main = order; parcel.main.Count = 7; parcel.label = "fragile"; parcel.note = new Note(); parcel.note.Size = 3;
				parcel.label(Microsoft.XLANGs.BaseTypes.ContentType) = "text/plain"; parcel(Route) = "r";
			} send (Box.Put, parcel);`) +
			other(direct+"port implements Parcels From; message Parcel got;", "", `activate (BTS.Operation == "Put") receive (From.Put, got);`+
				say(`Helper.Describe(got)`)+say(`got.label + got.main.Count + got.note.Size + got.label(Microsoft.XLANGs.BaseTypes.ContentType)`)),
		more: classes,
		sent: []string{"3:A main label note", "fragile73text/plain"}, states: "completed completed",
	}, {
		name:     "a part that was never assigned cannot be sent",
		services: parcel + flow("message Parcel parcel;", "construct parcel { parcel.main = order; } send (Out.Put, parcel);"),
		more:     classes,
		states:   "suspended", reported: "parcel.label has no content yet",
	}, {
		name:     "a copy changes alone, and a property is its field",
		services: flow(doc, `construct copy { copy = order; copy(Id) = "B"; copy.Count = copy.Count + 1; copy.Due = copy.Due.AddDays(1); } send (Out.Put, copy);`+sayID),
		sent:     []string{"<Order><Id>B</Id><Count>3</Count><Due>2024-06-02</Due></Order>", "A"},
	}, {
		name: "an object is kept by reference, and a message is copied",
		services: flow(doc, `doc = new System.Xml.XmlDocument(); doc.LoadXml("<a/>");
			construct any, copy { any = doc; copy = any; } doc.LoadXml("<b/>");`+say(`xpath(any, "name(/*)") + "" + xpath(copy, "name(/*)")`)),
		sent: []string{"ba"},
	}, {
		name: "a transform drops the context unless it is copied",
		services: flow("", `construct ack { transform (ack) = ToAck (order); }`+say(`"" + (BTS.ReceivePortName exists ack)`)+
			`construct ack { transform (ack) = ToAck (order); ack(*) = order(*); }`+say("ack(BTS.ReceivePortName)")),
		sent: []string{"False", "Main.In"},
	}, {
		name:     "an absent property throws",
		services: flow("", try(say("order(Route)"), catch("Microsoft.XLANGs.BaseTypes.MissingPropertyException x", say("x.Message")))),
		sent:     []string{"There is no value associated with the property 'Route' in the message."},
	}, {
		name: "xpath converts to what receives it",
		services: flow(doc+"System.Int32 n; System.Boolean b; System.String s; System.Xml.XmlNodeList list;", `
			n = xpath(order, "count(/*/*)"); b = xpath(order, "/*/Count > 1"); s = xpath(order, "string(/*/Id)"); list = xpath(order, "/*/*");
			doc = xpath(order, "/*/Count"); construct any { any = xpath(order, "/*/Id"); } send (Out.Put, any);`+say("s + n + b + list.Count + doc.InnerText")),
		sent: []string{"<Id>A</Id>", "A3True32"},
	}, {
		name:     "xpath sets text and adds nodes",
		services: flow(doc, `construct copy { copy = order; xpath(copy, "/*/Id") = "B"; xpath(copy, "/*/Id") = xpath(order, "/*/Id"); } send (Out.Put, copy);`),
		inputs:   inputs{at("Main.In", small)},
		sent:     []string{"<Order><Id>B<Id>A</Id></Id></Order>"},
	}, {
		name:     "xpath cannot set a missing node",
		services: flow(doc, `construct copy { copy = order; xpath(copy, "/*/Gone") = "B"; }`),
		states:   "suspended", reported: "XPathUpdateException",
	}, {
		name: "an untyped message holds any bytes until it is read as XML",
		services: flow(doc, `construct any { any = null; Helper.Fill(any, "a,b"); } send (Out.Put, any);`+say("Helper.Read(any)")+
			try("doc = any;", catch("System.Xml.XmlException x", say(`"no XML"`)))),
		more: classes,
		sent: []string{"a,b", "a,b", "no XML"},
	}, {
		name:     "a helper cannot change a message after its construct",
		services: flow("", `Helper.Fill(order, "x");`),
		more:     classes,
		states:   "suspended", reported: "only inside a construct shape",
	}, {
		name: "a map may be chosen by its type",
		services: flow("System.Type map;", `map = System.Type.GetType("Acme.ToAck, Acme"); construct ack { transform (ack) = map (order); }`+say("ack(Id)")+
			`map = typeof(ToAck); construct ack { transform (ack) = map (order); }`+say("ack(Id)")),
		sent: []string{"A", "A"},
	}, {
		name:     "a stand-in may give a message",
		services: flow("", `construct ack { ack = Gone.Store.Find(order(Id)); }`+say("ack.Word")),
		more:     []string{"debatch.yaml", `standIns: {Gone.Store.Find: {table: {A: "<Ack><Id/><Word>found</Word></Ack>"}}}`},
		sent:     []string{"found"},
	}, {
		name: "an ESB fault is routed by its fields, and carries its messages",
		services: "porttype Faults { oneway Put { " + esb + "Schemas.Faults.FaultMessage }; };" +
			flow(declareE+direct+"port uses Faults Box; message "+esb+"Schemas.Faults.FaultMessage fault;", try(fail, `catch { construct fault {
				fault = `+esb+`ExceptionMgmt.CreateFaultMessage(); fault.FaultCode = "7"; fault.FaultSeverity = `+esb+`FaultSeverity.Severe;
				`+esb+`ExceptionMgmt.AddMessage(fault, order); } send (Box.Put, fault); }`)) +
			other(direct+"port implements Faults From; message "+esb+"Schemas.Faults.FaultMessage fault;", "",
				`activate (`+esb+`Schemas.Property.FaultCode == "7") receive (From.Put, fault); order = `+esb+`ExceptionMgmt.GetMessage(fault, "order");`+
					say("order(Id) + fault.FaultSeverity + "+esb+"ExceptionMgmt.GetException(fault).Message")),
		sent: []string{"A3bad"}, states: "completed completed",
	}})
}

const esb = "Microsoft.Practices.ESB.ExceptionHandling."
