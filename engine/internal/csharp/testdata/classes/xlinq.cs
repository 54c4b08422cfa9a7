using System;
using System.IO;
using System.Linq;
using System.Xml;
using System.Xml.Linq;
using System.Xml.XPath;

namespace Acme
{
    public static class Check
    {
        public static string Run()
        {
            XNamespace o = "urn:o";
            var d = XDocument.Parse("<?xml version='1.0'?><o:Order xmlns:o='urn:o' id='7'> <Line n='1'><Price>1.5</Price></Line><Line n='2'><Price>2</Price><Note/></Line></o:Order>");
            string said = d.Root.Name + " " + (d.Root.Name == o + "Order") + (d.Root.Name == "Order") + (int)d.Root.Attribute("id") + ((string)d.Root.Element("None") ?? "none");
            said += d.Descendants("Line").Sum(l => (decimal)l.Element("Price")) + " " + d.Root.Elements().Elements("Price").Last().Value + d.XPathSelectElement("//Line[@n=2]").Attribute("n") + "\n";
            d.Descendants("Note").Remove();
            d.Root.Add(new XElement(o + "Total", new XAttribute("final", true), 3.5m, "x"), new XComment("c"), d.Root.Element("Line"));
            d.Root.Elements("Line").First().SetElementValue("Price", null);
            d.Root.SetAttributeValue("id", 8);
            d.Root.Elements("Line").Last().Name = XName.Get("Copy", "urn:c");
            said += d + "\n" + d.Root.Element(o + "Total").ToString(SaveOptions.DisableFormatting) + "\n";
            var made = new XDocument(new XDeclaration("1.0", "utf-8", null),
                new XElement(o + "All", from l in d.Descendants("Line") select new XElement("L", l.Attribute("n"), new XCData(l.Value + "<")), new XElement(o + "E", "")));
            var text = new StringWriter(); made.Save(text);
            var old = new XmlDocument(); old.Load(made.CreateReader());
            return said + text + "\n" + old.DocumentElement.OuterXml + made.Declaration + XDocument.Load(new XmlNodeReader(old)).Root.Elements().Count();
        }
    }
}
