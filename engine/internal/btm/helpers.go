package btm

import (
	"slices"
	"strings"
)

// BizTalk compiles its own functoids to C# methods in the class of a map's scripts, so scripts can call them, and
// those pasted from generated XSLT do. A map gets each of these that its scripts name and do not define.

const numericHelper = `
public bool IsNumeric(string text) { double ignored = 0; return IsNumeric(text, ref ignored); }
public bool IsNumeric(string text, ref double number) {
  var styles = System.Globalization.NumberStyles.Float | System.Globalization.NumberStyles.AllowThousands;
  return double.TryParse(text, styles, System.Globalization.CultureInfo.InvariantCulture, out number);
}`

const dateHelper = `
public bool IsDate(string text) {
  DateTime ignored;
  return DateTime.TryParse(text, System.Globalization.CultureInfo.InvariantCulture, System.Globalization.DateTimeStyles.None, out ignored);
}`

const truthHelper = `
public bool ValToBool(string text) {
  double number = 0;
  return text != null && text.Trim().ToLowerInvariant() == "true" || IsNumeric(text, ref number) && number > 0;
}`

// cumulativeHelper is completed by cumulativeHelperFor. A total that the script did not start belongs to a
// functoid, which keeps it elsewhere, so reading it fails rather than give an empty result.
const cumulativeHelper = `
System.Collections.Hashtable gatheredFor{Kind} = new System.Collections.Hashtable();
{Store} StartedCumulative{Kind}(int index) {
  if (!gatheredFor{Kind}.ContainsKey(index))
    throw new InvalidOperationException("call InitCumulative{Kind}(" + index + ") first: a script cannot share the total of a cumulative functoid");
  return ({Store})gatheredFor{Kind}[index];
}
public string InitCumulative{Kind}(int index) { gatheredFor{Kind}[index] = {New}; return ""; }
public string AddToCumulative{Kind}(int index, string item, string scope) {
  var total = StartedCumulative{Kind}(index);
  {Add}
  return GetCumulative{Kind}(index);
}
public string GetCumulative{Kind}(int index) { var total = StartedCumulative{Kind}(index); return {Result}; }`

// cumulativeHelperFor keeps a numeric total as its value and its count.
func cumulativeHelperFor(kind, combined, result string) string {
	return strings.NewReplacer(
		"{Kind}", kind, "{Store}", "double[]", "{New}", "new double[2]",
		"{Add}", "double number = 0;\n  if (IsNumeric(item, ref number)) { total[0] = total[1] == 0 ? number : "+combined+"; total[1]++; }",
		"{Result}", `total[1] == 0 ? "" : (`+result+").ToString(System.Globalization.CultureInfo.InvariantCulture)",
	).Replace(cumulativeHelper)
}

func concatenationHelper() string {
	return strings.NewReplacer(
		"{Kind}", "Concat", "{Store}", "string[]", "{New}", `new string[] { "" }`, "{Add}", "total[0] += item;", "{Result}", "total[0]",
	).Replace(cumulativeHelper)
}

// writeHelpers writes the helpers that the scripts name. A helper that is written counts as a caller too, so each
// stands in the list before those that it calls.
func (g *generator) writeHelpers() {
	var callers []string
	for _, s := range g.shapes {
		if s.script != nil {
			callers = append(callers, s.script.text)
		}
	}
	if callers == nil {
		return
	}
	g.origin = origin{element: g.root}
	for _, helper := range [...]struct{ name, code string }{
		{"CumulativeSum", cumulativeHelperFor("Sum", "total[0] + number", "total[0]")},
		{"CumulativeAvg", cumulativeHelperFor("Avg", "total[0] + number", "total[0] / total[1]")},
		{"CumulativeMin", cumulativeHelperFor("Min", "Math.Min(total[0], number)", "total[0]")},
		{"CumulativeMax", cumulativeHelperFor("Max", "Math.Max(total[0], number)", "total[0]")},
		{"CumulativeConcat", concatenationHelper()},
		{"ValToBool", truthHelper}, {"IsDate", dateHelper}, {"IsNumeric", numericHelper},
	} {
		named := slices.ContainsFunc(callers, func(text string) bool { return mentions(text, helper.name) })
		if named && !g.linker.methods[helper.name] && !g.linker.methods["Init"+helper.name] {
			g.writeCSharp(func() { g.put(helper.code, "\n") })
			callers = append(callers, helper.code)
		}
	}
}

// mentions reports whether a script has a helper's name, other than as the end of a logical functoid's.
func mentions(script, helper string) bool {
	return strings.Count(script, helper) > strings.Count(script, "Logical"+helper)
}
