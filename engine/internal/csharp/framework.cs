// Types of the .NET Framework that are simplest to write in C#. Classes from .cs files see them, unless they declare their own.
using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Text.RegularExpressions;

namespace System
{
    public class Lazy<T>
    {
        Func<T> make;
        T made;

        public Lazy(Func<T> valueFactory) { make = valueFactory; }
        public Lazy(Func<T> valueFactory, bool isThreadSafe) { make = valueFactory; }

        public bool IsValueCreated { get { return make == null; } }

        public T Value
        {
            get
            {
                if (make != null)
                {
                    made = make();
                    make = null;
                }
                return made;
            }
        }
    }

    public static class Tuple
    {
        public static Tuple<A, B> Create<A, B>(A a, B b) { return new Tuple<A, B>(a, b); }
        public static Tuple<A, B, C> Create<A, B, C>(A a, B b, C c) { return new Tuple<A, B, C>(a, b, c); }
    }

    public class Tuple<A, B>
    {
        public readonly A Item1;
        public readonly B Item2;

        public Tuple(A a, B b) { Item1 = a; Item2 = b; }

        public override string ToString() { return "(" + Item1 + ", " + Item2 + ")"; }

        public override bool Equals(object other)
        {
            var tuple = other as Tuple<A, B>;
            return tuple != null && object.Equals(Item1, tuple.Item1) && object.Equals(Item2, tuple.Item2);
        }
    }

    public class Tuple<A, B, C>
    {
        public readonly A Item1;
        public readonly B Item2;
        public readonly C Item3;

        public Tuple(A a, B b, C c) { Item1 = a; Item2 = b; Item3 = c; }

        public override string ToString() { return "(" + Item1 + ", " + Item2 + ", " + Item3 + ")"; }

        public override bool Equals(object other)
        {
            var tuple = other as Tuple<A, B, C>;
            return tuple != null && object.Equals(Item1, tuple.Item1) && object.Equals(Item2, tuple.Item2) && object.Equals(Item3, tuple.Item3);
        }
    }
}

namespace System.Threading
{
    // Only one thing runs at a time here.
    public static class Interlocked
    {
        public static int Increment(ref int counter) { return ++counter; }
        public static long Increment(ref long counter) { return ++counter; }
        public static int Decrement(ref int counter) { return --counter; }
        public static long Decrement(ref long counter) { return --counter; }
        public static int Add(ref int counter, int amount) { return counter += amount; }
        public static long Add(ref long counter, long amount) { return counter += amount; }
    }
}

namespace System.IO
{
    public class BinaryReader : IDisposable
    {
        public readonly Stream BaseStream;

        public BinaryReader(Stream input) { BaseStream = input; }

        public int Read(byte[] buffer, int index, int count) { return BaseStream.Read(buffer, index, count); }

        public byte[] ReadBytes(int count)
        {
            var bytes = new byte[Math.Min(count, Math.Max(BaseStream.Length - BaseStream.Position, 0))];
            BaseStream.Read(bytes, 0, bytes.Length);
            return bytes;
        }

        public void Close() { }
        public void Dispose() { }
    }
}

namespace System.Web
{
    public static class HttpUtility
    {
        public static string HtmlEncode(string text) { return WebUtility.HtmlEncode(text); }
        public static string HtmlDecode(string text) { return WebUtility.HtmlDecode(text); }
        public static string UrlDecode(string text) { return WebUtility.UrlDecode(text); }

        public static string UrlEncode(string text)
        {
            return text == null ? null : Regex.Replace(WebUtility.UrlEncode(text), "%..", escape => escape.Value.ToLowerInvariant());
        }
    }
}

namespace System.Collections.Specialized
{
    public class StringCollection : List<string> { }

    public class NameValueCollection
    {
        // The keys are in the order of their adding, and in the case that each first had.
        readonly List<string> keys = new List<string>();
        readonly Dictionary<string, List<string>> values = new Dictionary<string, List<string>>(StringComparer.OrdinalIgnoreCase);

        public int Count { get { return keys.Count; } }
        public string[] AllKeys { get { return keys.ToArray(); } }
        public List<string> Keys { get { return new List<string>(keys); } }
        public string this[int index] { get { return Get(index); } }

        public string this[string name]
        {
            get { return Get(name); }
            set { Set(name, value); }
        }

        public string GetKey(int index) { return keys[index]; }
        public string Get(int index) { return Get(keys[index]); }

        public string Get(string name)
        {
            var all = GetValues(name);
            return all == null ? null : string.Join(",", all);
        }

        public string[] GetValues(string name) { return values.ContainsKey(name) && values[name].Count > 0 ? values[name].ToArray() : null; }

        public void Add(string name, string value)
        {
            if (!values.ContainsKey(name))
            {
                keys.Add(name);
                values[name] = new List<string>();
            }
            if (value != null) values[name].Add(value);
        }

        public void Set(string name, string value)
        {
            if (values.ContainsKey(name)) values[name].Clear();
            Add(name, value);
        }

        public void Remove(string name)
        {
            values.Remove(name);
            keys.RemoveAll(key => string.Equals(key, name, StringComparison.OrdinalIgnoreCase));
        }

        public void Clear()
        {
            keys.Clear();
            values.Clear();
        }
    }
}

namespace System.Collections.Concurrent
{
    public class ConcurrentDictionary<K, V>
    {
        // It cannot be enumerated, since .NET's order is that of its hash table.
        readonly Dictionary<K, V> entries = new Dictionary<K, V>();

        public int Count { get { return entries.Count; } }
        public bool IsEmpty { get { return entries.Count == 0; } }

        public V this[K key]
        {
            get { return entries[key]; }
            set { entries[key] = value; }
        }

        public bool ContainsKey(K key) { return entries.ContainsKey(key); }
        public bool TryGetValue(K key, out V value) { return entries.TryGetValue(key, out value); }
        public bool TryRemove(K key, out V value) { return entries.TryGetValue(key, out value) && entries.Remove(key); }
        public void Clear() { entries.Clear(); }

        public bool TryAdd(K key, V value)
        {
            if (entries.ContainsKey(key)) return false;
            entries[key] = value;
            return true;
        }

        public V GetOrAdd(K key, V value)
        {
            TryAdd(key, value);
            return entries[key];
        }

        public V GetOrAdd(K key, Func<K, V> valueFactory) { return entries.ContainsKey(key) ? entries[key] : GetOrAdd(key, valueFactory(key)); }

        public V AddOrUpdate(K key, V addValue, Func<K, V, V> updateValueFactory)
        {
            return entries[key] = entries.ContainsKey(key) ? updateValueFactory(key, entries[key]) : addValue;
        }
    }
}
