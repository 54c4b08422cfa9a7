#define LOCAL
using System;
using System.Collections.Generic;
using Table = System.Collections.Generic.Dictionary<string, int>;
using Shapes = Acme.Geometry;

namespace Acme.Geometry
{
    public interface INamed { string Name { get; } }
    public interface IShape : INamed { double Area(); }
    [Flags] public enum Side : byte { None, Left = 1, Right = 1 << 1, Both = Left | Right, Top = 8 }
    public enum Colour { Red = 2, Green, Blue }

    public abstract class Shape : IShape, IComparable<Shape>
    {
        static int count;
        protected readonly int number = ++count;
        public Colour Colour { get; set; } = Colour.Green;
        public virtual string Name => "shape " + number;
        public abstract double Area();
        public int CompareTo(Shape other) { return Area().CompareTo(other.Area()); }
        public override string ToString() { return Name + " of " + Area(); }
    }
    public class Box : Shape
    {
        double width, height;
        public Box(double side) : this(side, side) { }
        public Box(double width, double height) { this.width = width; this.height = height; }
        public override double Area() => width * height;
        public override string Name { get { return "box, " + base.Name; } }
    }
    public sealed class Cube : Box { public Cube() : base(2) { Colour = Colour.Blue; } public override double Area() { return 6 * base.Area(); } }
    public struct Point
    {
        public int X, Y;
        public Point(int x, int y) { X = x; Y = y; }
        public void Move() { X++; }
        public static Point operator +(Point a, Point b) { return new Point(a.X + b.X, a.Y + b.Y); }
        public static implicit operator Point(int both) { return new Point(both, both); }
        public override string ToString() { return X + "/" + Y; }
    }
}

namespace Acme
{
    [Serializable]
    public class Refused : ApplicationException
    {
        public int Code { get; private set; }
        public Refused(int code, Exception inner) : base("refused " + code, inner) { Code = code; }
    }
    class Loud : Exception { public override string Message { get { return base.Message.ToUpper(); } } }
    partial class Store<T> where T : new()
    {
        Dictionary<string, T> items = new Dictionary<string, T>();
        public static int Made;
        public Store() { Made++; }
        public T this[string key] { get { return items.ContainsKey(key) ? items[key] : new T(); } set { items[key] = value; } }
    }
    partial class Store<T> { public class Note { public const string Text = Prefix + "note"; } const string Prefix = "a "; }
    class Names : List<string> { public string Both() { return this[0] + Count; } }
    class Door : IDisposable { void IDisposable.Dispose() { Check.Say("shut"); } }
    class Money
    {
        public decimal Amount;
        public override bool Equals(object o) { return o is Money m && m.Amount == Amount; }
        public override int GetHashCode() { return 1; }
    }
    static class Settings
    {
        public static readonly Table Sizes = new Table { { "a", 1 } };
        static Settings() { Sizes["b"] = 2; Check.Say("settings"); }
        public static string Shout(this string text, int times = 1, string mark = "!") { return text + new string(mark[0], times); }
        public static T Larger<T>(T a, T b) where T : IComparable<T> { return a.CompareTo(b) > 0 ? a : b; }
        public static void Split(string text, out string head, ref int calls) { head = text.Split(' ')[0]; calls++; }
    }
    static class Broken { public static int Value; static Broken() { Value = int.Parse("x"); } }

    public static class Check
    {
        static string said = "";
        public static void Say(object o) { said += o + "\n"; }
        public static string Run()
        {
            #region shapes
            var all = new List<Shapes.Shape> { new Shapes.Cube(), new Geometry.Box(2, 3) { Colour = Shapes.Colour.Red } };
            all.Sort();
            foreach (Shapes.IShape s in all) Say(s + " " + s.Name + " " + (s is Shapes.Cube) + ((Shapes.Shape)s).Colour);
            #endregion
            Say(Shapes.Side.Left | Shapes.Side.Top); Say((Shapes.Side)3); Say((int)Shapes.Colour.Blue);
            Shapes.Colour c; Say(Enum.TryParse("green", true, out c) + " " + c + string.Join(",", Enum.GetNames(typeof(Shapes.Colour))));
            switch (c) { case Shapes.Colour.Green: Say("go"); break; }
            var p = new Shapes.Point(1, 2); var q = p; q.X = 5; p.Move();
            var points = new Shapes.Point[2]; points[0].Move(); points[1].Y += 3;
            Say(p + " " + q + " " + (p + 10) + " " + points[0] + points[1] + p.Equals(new Shapes.Point(2, 2)) + p.Equals(q) + new Shapes.Point());
            try { throw new Refused(7, new FormatException("f")); }
            catch (ArgumentException) { Say("wrong"); }
            catch (ApplicationException e) { Say(e.GetType().FullName + e.Message + ((Refused)e).Code + e.InnerException.Message); }
            try { throw new Loud(); } catch (Exception e) { Say(e.Message); }
            var store = new Store<int>(); store["a"] += 4; new Store<Money>(); new Store<int>();
            Say(store["a"] + " " + store["b"] + Store<int>.Made + Store<Money>.Made);
            var names = new Names { "x", "y" }; Say(names.Both());
            using (new Door()) Say("open");
            Say(new Money { Amount = 1 }.Equals(new Money { Amount = 1.0m }) + " " + new Money());
            Say("before"); Say(Settings.Sizes.Count); Say("hi".Shout() + "hi".Shout(mark: "?", times: 2) + Settings.Larger(3, 4) + Settings.Larger("b", "a"));
            int calls = 0; string head; Settings.Split("one two", out head, ref calls); Say(head + calls);
            try { Say(Broken.Value); } catch (TypeInitializationException e) { Say(e.InnerException.GetType().Name); }
            Shapes.Box none = null;
            try { none.Area(); } catch (NullReferenceException) { Say("null"); }
#if DEBUG
            Say("debug" is not C#
#if LOCAL
#endif
#elif LOCAL && !OTHER
            Say("local");
#else
            Say("other");
#endif
            return said;
        }
    }
}
