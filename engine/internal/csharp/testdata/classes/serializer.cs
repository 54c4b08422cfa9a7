using System;
using System.Collections.Generic;
using System.IO;
using System.Xml.Serialization;

namespace Acme
{
    public enum State { [XmlEnum("in progress")] Open, Done }
    [XmlInclude(typeof(Gift)), XmlType(Namespace = "urn:o")] public class Line { [XmlAttribute("n")] public int Number; [XmlText] public string Text; }
    [XmlType(Namespace = "urn:o")] public class Gift : Line { [XmlAttributeAttribute] public string From; }

    [System.Xml.Serialization.XmlTypeAttribute(AnonymousType = true, Namespace = "urn:o")]
    [System.Xml.Serialization.XmlRootAttribute("Order", Namespace = "urn:o", IsNullable = false)]
    public partial class Purchase
    {
        private string id;
        [XmlElement(Form = System.Xml.Schema.XmlSchemaForm.Unqualified)] public string Id { get { return id; } set { id = value; } }
        [XmlElement(DataType = "date")] public DateTime Due;
        public decimal Total;
        [XmlIgnore] public bool TotalSpecified;
        public int? Rank;
        public string Absent;
        public State State;
        [System.ComponentModel.DefaultValue(3)] public int Copies = 3;
        [XmlElement("Line")] public Line[] Lines;
        [XmlArrayItem("Tag", IsNullable = false)] public List<string> Tags = new List<string>();
        public int[] Sizes;
        public byte[] Seal;
        [XmlElement("A", typeof(int)), XmlElement("B", typeof(string))] public object[] Items;
        public string ReadOnly { get { return "r"; } }
    }
    public class Ring { public Ring Next; }

    public static class Check
    {
        static string Write(object o)
        {
            var names = new XmlSerializerNamespaces(); names.Add("xsi", "http://www.w3.org/2001/XMLSchema-instance");
            var text = new StringWriter();
            new XmlSerializer(o.GetType()).Serialize(text, o, names);
            return text + "\n";
        }
        static T Read<T>(string xml) { return (T)new XmlSerializer(typeof(T)).Deserialize(new StringReader(xml)); }
        public static string Run()
        {
            var order = new Purchase { Id = "7", Due = new DateTime(2024, 5, 1), Total = 1.50m, Sizes = new[] { 1 }, Seal = new byte[] { 1, 2 }, Items = new object[] { "b", 1 } };
            order.Lines = new[] { new Line { Number = 1, Text = "a<" }, new Gift { From = "x" } };
            order.Tags.Add("t");
            string said = Write(order);
            var back = Read<Purchase>(said.Replace("<State>in progress", "<Total>2</Total><Other/><State>Done"));
            said += Write(back) + back.TotalSpecified + back.Lines[1].GetType().Name + "\n" + Write(new List<State> { State.Done });
            try { Read<Purchase>("<Order/>"); } catch (InvalidOperationException e) { said += e.InnerException.Message; }
            var ring = new Ring(); ring.Next = ring;
            try { Write(ring); } catch (InvalidOperationException e) { said += e.InnerException.Message; }
            return said;
        }
    }
}
