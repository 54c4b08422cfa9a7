using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Acme
{
    class Line { public string Item; public int Count; public decimal? Price; }
    delegate int Step(int n);

    public static class Check
    {
        static string said = "";
        static void Say(object o) { said += o + "\n"; }
        static void All<T>(IEnumerable<T> items) { Say(string.Join(",", items)); }
        static Func<int> Counter(int from) { return () => from++; }
        static IEnumerable<int> From(int n) { try { while (true) { if (n > 50) yield break; yield return n++; } } finally { Say("done at " + n); } }
        static int Backwards(int a, int b) { return b - a; }
        static void Twice<T>(T x, Action<T> f) { f(x); f(x); }
        static R Twice<T, R>(T x, Func<T, R> f) { f(x); return f(x); }
        static bool IsEven(int n) { return n % 2 == 0; }
        public static string Run()
        {
            var one = Counter(1); var other = Counter(10); one();
            Say(one() + " " + other() + " " + one.Invoke());
            var later = new List<Func<string>>();
            foreach (var word in "a b".Split(' ')) later.Add(() => word);
            All(later.Select(f => f()));
            Step factorial = null; factorial = n => n < 2 ? 1 : factorial(n - 1) * n; Say(factorial(5));
            int calls = 0; Say(Twice("ab", s => { calls++; return s.Length; }) + " " + calls);
            var numbers = new List<int> { 3, 1, 4, 1, 5, 9, 2, 6 };
            var even = numbers.Where(IsEven); numbers.Add(8); All(even);
            All(numbers.Distinct().OrderByDescending(n => n).Skip(1).Take(3)); All(numbers.Select((n, i) => n * i).SkipWhile(n => n < 5).TakeWhile(n => n < 40));
            Say(numbers.Sum() + " " + numbers.Max() + " " + numbers.Average() + " " + numbers.Count(n => n > 3) + numbers.Any() + numbers.All(n => n > 1) + numbers.Last());
            Say(new[] { "1", "x" }.Select(int.Parse).First()); Say(numbers.Aggregate("", (text, n) => n + text));
            All(numbers.Except(new[] { 1, 9 })); All(numbers.Intersect(new[] { 9, 1 })); All(numbers.Take(2).Union(new[] { 1, 7 }).Concat(new[] { 7 }));
            var lines = new[] { new Line { Item = "b", Count = 2, Price = 1.5m }, new Line { Item = "a", Count = 2 }, new Line { Item = "b", Count = 1, Price = 2 } };
            All(lines.GroupBy(l => l.Item).Select(g => g.Key + g.Sum(l => l.Count) + ":" + g.Sum(l => l.Price)));
            All(lines.OrderBy(l => l.Item).ThenBy(l => l.Count).Select(l => l.Item + l.Count));
            All(from l in lines where l.Count > 1 orderby l.Count descending, l.Item select l.Item);
            All(lines.SelectMany(l => numbers.Take(2).Select(n => l.Item + n)));
            All(numbers.Distinct().ToDictionary(n => "k" + n, n => n * 2).Where(pair => pair.Value > 12));
            Say(lines.FirstOrDefault(l => l.Count > 5) == null); All(new object[] { 1, "s" }.OfType<string>());
            try { lines.Single(l => l.Item == "b"); } catch (InvalidOperationException e) { Say(e.Message); }
            Say(new string("abc".Reverse().ToArray()));
            numbers.RemoveAll(n => n > 4); numbers.Sort((a, b) => b - a); numbers.ForEach(n => calls += n); All(numbers);
            Say(calls + " " + numbers.Find(delegate(int n) { return n < 3; }) + numbers.FindIndex(n => n == 3));
            Say(Regex.Replace("a1b22", @"\d+", m => "<" + m.Length + ">"));
            try { Action fail = () => { throw new FormatException("inside"); }; fail(); } catch (FormatException e) { Say(e.Message + calls); }
            foreach (int a in From(1)) { foreach (int b in From(49).Where(n => n > a)) said += a + ":" + b + " "; if (a == 2) break; }
            try { foreach (int a in From(7)) throw new FormatException("at " + a); } catch (FormatException e) { Say(e.Message); }
            All(lines.GroupBy(l => new { l.Item, Many = l.Count > 0 }).Select(g => new { g.Key, Size = g.Count() }));
            numbers.Add(7); numbers.Sort(Backwards); All(numbers);
            var uri = new Uri("HTTP://Example.test:80/a/b?c=1"); Say(uri + uri.Host + uri.Port + uri.PathAndQuery + (uri == new Uri("http://example.test/a/b?c=1")));
            string @string = string.Empty; Say(Equals(@string, "") + "" + new Dictionary<int, int>(Enumerable.Range(2, 3).ToDictionary(n => n))[4]);
            Twice(1, n => Say(n));
            return said;
        }
    }
}
