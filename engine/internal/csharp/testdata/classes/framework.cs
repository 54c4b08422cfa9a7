using System;
using System.Collections.Concurrent;
using System.Collections.Specialized;
using System.IO;
using System.Net;
using System.Security.Cryptography;
using System.Text;
using System.Threading;
using System.Xml;

namespace Acme
{
    public static class Check
    {
        static StringBuilder said = new StringBuilder();
        static int counter;

        static void Say(object what) { said.Append(what ?? "null").Append('\n'); }

        public static string Run()
        {
            Small();
            Collections();
            Hashes();
            Readers();
            return said.ToString();
        }

        static void Small()
        {
            var lazy = new Lazy<int>(() => Interlocked.Increment(ref counter));
            Say(lazy.IsValueCreated + " " + lazy.Value + lazy.Value + Interlocked.Add(ref counter, 5) + Interlocked.Decrement(ref counter));
            var pair = Tuple.Create("a", 1);
            Say(pair + " " + pair.Item2 + pair.Equals(new Tuple<string, int>("a", 1)) + Tuple.Create(1.5, (string)null, true));
            Say(WebUtility.HtmlDecode("&lt;&eacute;&#65;&#x42;&notthis;&amp &semi"));
            using (var reader = new BinaryReader(new MemoryStream(new byte[] { 1, 2, 3 })))
                Say(BitConverter.ToString(reader.ReadBytes(2)) + " " + reader.ReadBytes(9).Length + reader.BaseStream.Position);
        }

        static void Collections()
        {
            var named = new NameValueCollection { { "B", "1" }, { "a", null } };
            named.Add("b", "2");
            named["c"] = "3";
            named.Set("C", "4");
            Say(string.Join("|", named.AllKeys) + " " + named["b"] + named[2] + named.GetKey(1) + named.Count);
            Say(named["a"]);
            Say(named["none"]);
            named.Remove("A");
            foreach (string key in named.Keys) Say(key);

            var strings = new StringCollection();
            strings.Add("x");
            foreach (string each in strings) Say(each + strings.Count + strings.Contains("x"));

            var shared = new ConcurrentDictionary<string, int>();
            int taken;
            Say("" + shared.GetOrAdd("a", key => key.Length) + shared.GetOrAdd("a", 7) + shared.TryAdd("a", 8) + shared.AddOrUpdate("a", 0, (key, old) => old + 1));
            Say("" + shared.TryRemove("a", out taken) + taken + shared.TryRemove("a", out taken) + taken + shared.IsEmpty);
        }

        static void Hashes()
        {
            var data = Encoding.UTF8.GetBytes("order");
            foreach (var algorithm in new HashAlgorithm[] { MD5.Create(), new SHA1Managed(), SHA256.Create(), new SHA512CryptoServiceProvider(), new HMACSHA256(data) })
                using (algorithm)
                    Say(Convert.ToBase64String(algorithm.ComputeHash(data)) + algorithm.ComputeHash(new MemoryStream(data))[0]);
        }

        static void Readers()
        {
            const string xml = "<a xmlns:p='urn:p'> <!--c--> <p:b>1<c/></p:b> <p:b/> <?i x?> <d>2</d></a>";
            var settings = new XmlReaderSettings { IgnoreWhitespace = true, IgnoreComments = true, IgnoreProcessingInstructions = true, XmlResolver = null };
            var reader = XmlReader.Create(new StringReader(xml), settings);
            while (reader.Read())
            {
                if (reader.LocalName == "b")
                    using (var inner = reader.ReadSubtree())
                    {
                        inner.Read();
                        Say(inner.ReadOuterXml());
                    }
                Say(reader.NodeType + " " + reader.Name);
            }

            var copy = new StringBuilder();
            reader = XmlReader.Create(new StringReader(xml));
            using (var writer = XmlWriter.Create(copy, new XmlWriterSettings { OmitXmlDeclaration = true }))
            {
                writer.WriteStartElement("all");
                reader.ReadToFollowing("p:b");
                writer.WriteNode(reader, true);
                writer.WriteNode(XmlReader.Create(new StringReader("<e>3</e>")), true);
            }
            Say(copy + " " + reader.NodeType);
        }
    }
}
