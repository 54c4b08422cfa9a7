using System;
using System.IO;
using System.Text;
using System.Xml;

namespace Acme
{
    class Utf8Writer : StringWriter { public override Encoding Encoding { get { return Encoding.UTF8; } } }

    public static class Check
    {
        static string said = "";
        static void Say(object o) { said += o + "\n"; }
        static void Fails(Action a) { try { a(); Say("no failure"); } catch (Exception e) { Say(e.GetType().Name); } }
        public static string Run()
        {
            var d = new XmlDocument();
            d.LoadXml("<o:Order id='1' xmlns:o='urn:o'>\n <Line n='1'><Item>a</Item></Line>\n <Line n='2'><Item/></Line><!--end--></o:Order>");
            var names = new XmlNamespaceManager(d.NameTable); names.AddNamespace("x", "urn:o");
            XmlElement root = d.DocumentElement;
            foreach (XmlElement line in d.SelectNodes("/x:Order/Line", names))
            {
                line.SelectSingleNode("Item").InnerText += "<" + line.Attributes["n"].Value;
                line.SetAttribute("of", line.SelectSingleNode("../@id").Value);
                line.RemoveAttribute("n");
            }
            var note = d.CreateElement("n", "Note", "urn:n"); note.AppendChild(d.CreateCDataSection("a&b")); note.AppendChild(d.CreateTextNode("c"));
            var nil = d.CreateAttribute("i:nil", "urn:i"); nil.Value = "t\"\n"; note.Attributes.Append(nil);
            root.InsertAfter(note, root.FirstChild); root.PrependChild(d.CreateElement("Plain", "urn:p")).AppendChild(d.CreateElement("Bare"));
            Say(d.OuterXml); Say(d.SelectSingleNode("//*[local-name()='Note']/text()").NodeType + note.InnerText + (note.ParentNode == root));
            var children = root.ChildNodes; root.RemoveChild(root.LastChild); Say(children.Count + children[3].Name);
            root.LastChild.InnerXml = "<o:Part>1</o:Part>text"; Say(root.LastChild.OuterXml + root.LastChild.FirstChild.NamespaceURI);
            var copy = new XmlDocument(); copy.AppendChild(copy.CreateXmlDeclaration("1.0", "utf-8", null));
            copy.AppendChild(copy.ImportNode(root.ChildNodes[1], true)); copy.DocumentElement["Item"].RemoveAll(); Say(copy.OuterXml);
            root.ReplaceChild(note.CloneNode(false), note); Say(root.ChildNodes[2].OuterXml + d.GetElementsByTagName("Line").Count);
            Fails(() => root.AppendChild(copy.CreateElement("x"))); Fails(() => d.AppendChild(note)); Fails(() => root.FirstChild.AppendChild(root));
            Fails(() => d.CreateElement("a b")); Fails(() => d.SelectNodes("y:a")); Fails(() => root.Value = "v"); Fails(() => root.RemoveChild(note));
            foreach (XmlNode child in root) said += child.LocalName + " ";

            var text = new StringWriter(); copy.Save(text); Say(text);
            var utf8 = new Utf8Writer(); d.Save(utf8); Say(utf8.ToString());
            var stream = new MemoryStream(); copy.Save(stream); Say(stream.ToArray()[0]);
            stream.Position = 0; var again = new XmlDocument(); again.Load(stream); Say(again.OuterXml);
            stream = new MemoryStream(); var writer = new StreamWriter(stream); writer.Write("é{0}", 1); writer.WriteLine(2); writer.Write("z"); writer.Flush();
            stream.Seek(0, SeekOrigin.Begin); using (var reader = new StreamReader(stream)) Say(reader.ReadLine() + reader.EndOfStream + reader.ReadToEnd());

            var built = new StringBuilder();
            using (var w = XmlWriter.Create(built, new XmlWriterSettings { Indent = true }))
            {
                w.WriteStartElement("p", "A", "urn:a"); w.WriteAttributeString("k", "1<"); w.WriteElementString("B", "urn:a", "b");
                w.WriteStartElement("C"); w.WriteValue(true); w.WriteEndElement(); w.WriteElementString("D", ""); w.WriteStartElement("E");
            }
            Say(built);
            text = new StringWriter(); var plain = new XmlTextWriter(text); plain.Formatting = Formatting.Indented; copy.DocumentElement.WriteTo(plain); Say(text);
            using (var r = XmlReader.Create(new StringReader("<a k='1'><b>x</b><c/><d><e/></d></a>")))
                while (r.Read()) said += r.NodeType + ":" + r.Name + r.Value + r.GetAttribute("k") + (r.Name == "d" ? r.ReadOuterXml() + r.NodeType : "") + " ";
            return said;
        }
    }
}
