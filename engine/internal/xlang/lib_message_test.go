package xlang_test

import "testing"

const partHelpers = `
using System.IO; using System.Text; using System.Xml; using System.Xml.Linq; using Microsoft.XLANGs.BaseTypes;
namespace Acme {
	class Factory : IStreamFactory {
		public Stream CreateStream() { return new MemoryStream(Encoding.UTF8.GetBytes("made")); }
	}
	class Own : Microsoft.BizTalk.XLANGs.BTXEngine.BTXMessage {
		public Own(Microsoft.XLANGs.Core.Context context) : base("own", context) { context.RefMessage(this); }
	}
	public static class Parts {
		public static string Read(XLANGMessage m) {
			var reader = (XmlReader)m[0].RetrieveAs(typeof(XmlReader));
			reader.MoveToContent();
			return reader.Name + ((XElement)m[0].RetrieveAs(typeof(XElement))).Element("Id").Value;
		}
		public static void FromFactory(XLANGMessage m) { m[0].LoadFrom(new Factory()); }
		public static void FromReader(XLANGMessage m) { m[0].LoadFrom(XmlReader.Create(new StringReader("<read/>"))); }
		public static XLANGMessage Make() {
			var made = new Own(Microsoft.XLANGs.Core.Service.RootService.XlangStore.OwningContext);
			made.AddPart("", "Body");
			made.AddPart(new Factory(), "Extra");
			made[0].LoadFrom(new XElement("own"));
			return made.GetMessageWrapperForUserCode();
		}
		public static string Names(XLANGMessage m) {
			string names = "";
			foreach (XLANGPart part in m) names += part.Name;
			return names;
		}
	}
}`

func TestHelpersReadAndFillParts(t *testing.T) {
	helpers := []string{"Parts.cs", partHelpers}
	filled := func(statement string) string {
		return flow("message System.Xml.XmlDocument m;", "construct m { m = null; "+statement+" } send (Out.Put, m);")
	}
	const id = "Main(Microsoft.XLANGs.BaseTypes.InstanceId)"
	play(t, []scenario{
		{name: "as a reader and an XElement", more: helpers, services: flow("", say("Parts.Read(order)")), sent: []string{"OrderA"}},
		{name: "from a stream factory", more: helpers, services: filled("Parts.FromFactory(m);"), sent: []string{"made"}},
		{name: "from a reader", more: helpers, services: filled("Parts.FromReader(m);"), sent: []string{"<read/>"}},
		{name: "a message of its own", more: helpers, services: filled("m = Parts.Make();"), sent: []string{"<own/>", "made"}},
		{name: "a RawString whose source is missing", services: filled(`m = new Microsoft.Samples.BizTalk.XlangCustomFormatters.RawString("a<b");`), sent: []string{"a<b"}},
		{name: "a message that was kept outlasts its variable's next", more: helpers, sent: []string{"OrderA"}, services: flow("message Order m; System.Collections.ArrayList kept;",
			`kept = new System.Collections.ArrayList(); construct m { m = order; } kept.Add(m);
			construct m { m = order; m(Id) = "B"; } construct m { m = order; m(Id) = "C"; }`+say("Parts.Read((Microsoft.XLANGs.BaseTypes.XLANGMessage)kept[0])"))},
		{name: "each part", more: helpers, services: flow("", say("Parts.Names(Parts.Make())")), sent: []string{"BodyExtra"}},
		{name: "an instance keeps its GUID", services: flow("", say(`"" + (new System.Guid(`+id+`).ToString() == `+id+`)`)), sent: []string{"True"}},
	})
}

func TestXPathWhereAnyObjectWouldDo(t *testing.T) {
	play(t, []scenario{{
		name:     "a missing node is null",
		services: flow("", say(`System.Convert.ToString(xpath(order, "//No/text()")) + (xpath(order, "//No") == null) + (xpath(order, "//Id") == null)`)),
		sent:     []string{"TrueFalse"},
	}, {
		name:     "a text node is its text",
		services: flow("", say(`System.Convert.ToString(xpath(order, "//Id/text()")) + System.String.Format("{0}", xpath(order, "//Count/text()"))`)),
		sent:     []string{"A2"},
	}, {
		name:     "adding no nodes keeps the others",
		services: flow("message Order copy;", `construct copy { copy = order; xpath(copy, "/*") = xpath(order, "//No"); } send (Out.Put, copy);`),
		inputs:   inputs{at("Main.In", small)},
		sent:     []string{small},
	}})
}
