using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

namespace Acme
{
    interface IStep<T> { T Run(T input); int Size { get; set; } }
    class Doubler : IStep<int> { public int Run(int n) { return n * Size; } public int Size { get; set; } = 2; }
    class Elder { public string Who() { return "elder"; } public virtual string Say() { return "e"; } public Elder() { Log = Say(); } public string Log; }
    class Younger : Elder { string mark = "y"; public new string Who() { return "younger"; } public override string Say() { return mark + base.Say(); } }
    struct Range { public int Low; public List<int> Seen; public Inner Deep; public struct Inner { public int N; } public int Twice => Low * 2; }
    class Holder
    {
        public enum Kind { A, B = A + 5 }
        public Range Span;
        public Range Copy { get; set; }
        public Func<int, int> Scale = n => n * Factor;
        public const int Factor = 3;
        public Kind? Maybe;
        public Holder(bool early = false) { if (early) return; Maybe = Kind.B; }
        public static int Sum(params int[] all) { return all.Sum(); }
        public int Bump(ref int n) { return n += Span.Low; }
    }

    public static class Check
    {
        static void Change(Range r) { r.Low = 99; r.Deep.N = 99; }
        public static string Run()
        {
            IStep<int> step = new Doubler(); step.Size++;
            Elder e = new Younger();
            string said = step.Run(2) + e.Who() + ((Younger)e).Who() + e.Log + (e as IStep<int> == null) + "\n";
            var h = new Holder(); h.Span.Low = 1; h.Span.Deep.N++; h.Copy = h.Span; h.Span.Deep.N += 5; Change(h.Span);
            object boxed = h.Span; h.Span.Low = 7;
            var list = new List<Range> { h.Span }; var first = list[0]; first.Low = 0;
            said += h.Copy.Deep.N + " " + h.Span.Deep.N + ((Range)boxed).Twice + list[0].Low + default(Range).Deep.N + "\n";
            int n = 1; h.Bump(ref n);
            said += n + " " + h.Scale(2) + h.Maybe + new Holder(true).Maybe.HasValue + (int)Holder.Kind.B + Holder.Sum() + Holder.Sum(1, 2) + h?.Maybe.Value.ToString("D");
            var table = new Hashtable { { Holder.Kind.A, h } };
            return said + (table[Holder.Kind.A] == h) + typeof(Holder.Kind).FullName + h.GetType().Name + $"{h.Maybe,3}";
        }
    }
}
