// The functoids in C#, for stylesheets that leave Debatch. script.go picks from these methods by name, so a blank line
// parts each from the next and none has one inside. They keep to C# 2, name every type in full, hold no state, and
// ignore the culture of the thread. The name of each helper starts with Functoid.

// The position, from 1, of one text in another, or 0.
public string StringFind(string text, string sought) {
  if (sought == "") return "0";
  return FunctoidPrint(text.IndexOf(sought, System.StringComparison.Ordinal) + 1);
}

public string StringLeft(string text, string count) {
  return FunctoidSlice(text, 0, FunctoidCount(count));
}

public string StringRight(string text, string count) {
  return FunctoidSlice(text, text.Length - FunctoidCount(count), text.Length);
}

// The text between two positions, which count from 1.
public string StringSubstring(string text, string first, string last) {
  int from = FunctoidCount(first);
  int to = FunctoidCount(last);
  return from < 1 ? "" : FunctoidSlice(text, from - 1, to);
}

public string StringSize(string text) {
  return FunctoidPrint(text.Length);
}

string StringConcat(string[] inputs) {
  return string.Join("", inputs);
}

public string StringTrimLeft(string text) {
  return text.TrimStart();
}

public string StringTrimRight(string text) {
  return text.TrimEnd();
}

public string StringUpperCase(string text) {
  return FunctoidKeepLetters(text, text.ToUpperInvariant());
}

public string StringLowerCase(string text) {
  return FunctoidKeepLetters(text, text.ToLowerInvariant());
}

public string MathAbs(string text) {
  return FunctoidPrint(System.Math.Abs(FunctoidNumber(text)));
}

// Rounds down, and gives nothing beyond 32 bits.
public string MathInt(string text) {
  double whole = System.Math.Floor(FunctoidNumber(text));
  return whole >= int.MinValue && whole <= int.MaxValue ? FunctoidPrint(whole) : "";
}

string MathMax(string[] inputs) {
  return FunctoidFold("max", inputs);
}

string MathMin(string[] inputs) {
  return FunctoidFold("min", inputs);
}

public string MathMod(string dividend, string divisor) {
  return FunctoidFold("%", new string[] { dividend, divisor });
}

public string MathRound(string text) {
  return MathRound(text, "0");
}

// Rounds half to even, to between 0 and 15 places.
public string MathRound(string text, string places) {
  int count;
  if (!FunctoidTryInteger(places, out count) || count < 0 || count > 15) return "";
  return FunctoidPrint(System.Math.Round(FunctoidNumber(text), count));
}

public string MathSqrt(string text) {
  return FunctoidPrint(System.Math.Sqrt(FunctoidNumber(text)));
}

string MathAdd(string[] inputs) {
  return FunctoidFold("+", inputs);
}

string MathSubtract(string[] inputs) {
  return FunctoidFold("-", inputs);
}

string MathMultiply(string[] inputs) {
  return FunctoidFold("*", inputs);
}

public string MathDivide(string dividend, string divisor) {
  return FunctoidFold("/", new string[] { dividend, divisor });
}

// Adds whole days, and gives nothing outside the years 1 to 9999.
public string DateAddDays(string date, string days) {
  System.DateTime start;
  int count;
  bool isDate = FunctoidTryDate(date, out start);
  if (!FunctoidTryInteger(days, out count) || !isDate) return "";
  try {
    return FunctoidPrintDate(start.AddDays(count), "yyyy-MM-dd");
  } catch (System.ArgumentOutOfRangeException) {
    return "";
  }
}

public string DateCurrentDate() {
  return FunctoidPrintDate(System.DateTime.Now, "yyyy-MM-dd");
}

public string DateCurrentTime() {
  return FunctoidPrintDate(System.DateTime.Now, "HH:mm:ss");
}

public string DateCurrentDateTime() {
  return FunctoidPrintDate(System.DateTime.Now, "yyyy-MM-dd'T'HH:mm:ss");
}

public string ConvertAsc(string text) {
  return text == "" ? "" : FunctoidPrint((int)text[0]);
}

public string ConvertChr(string text) {
  int code = FunctoidCount(text);
  return code >= 1 && code <= 127 ? ((char)code).ToString() : "";
}

public string ConvertHex(string text) {
  int number;
  return FunctoidTryInteger(text, out number) ? System.Convert.ToString(number, 16).ToUpperInvariant() : "";
}

public string ConvertOct(string text) {
  int number;
  return FunctoidTryInteger(text, out number) ? System.Convert.ToString(number, 8) : "";
}

public string SciArcTan(string text) {
  return FunctoidPrint(System.Math.Atan(FunctoidNumber(text)));
}

public string SciCos(string text) {
  return FunctoidPrint(System.Math.Cos(FunctoidNumber(text)));
}

public string SciSin(string text) {
  return FunctoidPrint(System.Math.Sin(FunctoidNumber(text)));
}

public string SciTan(string text) {
  return FunctoidPrint(System.Math.Tan(FunctoidNumber(text)));
}

public string SciExp(string text) {
  return FunctoidPrint(System.Math.Exp(FunctoidNumber(text)));
}

public string SciLog(string text) {
  return FunctoidPrint(System.Math.Log(FunctoidNumber(text)));
}

public string SciExp10(string text) {
  return FunctoidPrint(System.Math.Pow(10, FunctoidNumber(text)));
}

public string SciLog10(string text) {
  return FunctoidPrint(System.Math.Log10(FunctoidNumber(text)));
}

public string SciPow(string text, string exponent) {
  double x, y;
  if (!FunctoidTryNumber(text, out x) || !FunctoidTryNumber(exponent, out y)) return "";
  // Versions of .NET disagree on these.
  if (double.IsNaN(x) || double.IsNaN(y) || double.IsInfinity(y)) return "";
  return FunctoidPrint(System.Math.Pow(x, y));
}

public string SciLogn(string text, string radix) {
  double x, y;
  if (!FunctoidTryNumber(text, out x) || !FunctoidTryNumber(radix, out y) || y <= 0) return "";
  return FunctoidPrint(System.Math.Log(x) / System.Math.Log(y));
}

public bool LogicalGt(string left, string right) {
  return FunctoidCompare(left, right) > 0;
}

public bool LogicalGte(string left, string right) {
  return FunctoidCompare(left, right) >= 0;
}

public bool LogicalLt(string left, string right) {
  return FunctoidCompare(left, right) < 0;
}

public bool LogicalLte(string left, string right) {
  return FunctoidCompare(left, right) <= 0;
}

public bool LogicalEq(string left, string right) {
  return FunctoidSame(left, right);
}

public bool LogicalNe(string left, string right) {
  return !FunctoidSame(left, right);
}

public bool LogicalIsString(string text) {
  return text != "";
}

public bool LogicalIsDate(string text) {
  System.DateTime ignored;
  return FunctoidTryDate(text, out ignored);
}

public bool LogicalIsNumeric(string text) {
  double ignored;
  return FunctoidTryParse(text, out ignored);
}

bool LogicalOr(string[] inputs) {
  foreach (string input in inputs) {
    if (FunctoidIsTrue(input)) return true;
  }
  return false;
}

bool LogicalAnd(string[] inputs) {
  foreach (string input in inputs) {
    if (!FunctoidIsTrue(input)) return false;
  }
  return true;
}

public bool LogicalNot(string text) {
  return !FunctoidIsTrue(text);
}

public bool LogicalExistence(string text) {
  return FunctoidIsTrue(text);
}

public string CumulativeSum(string items) {
  int count;
  return FunctoidPrint(FunctoidAccumulate("+", items, out count));
}

public string CumulativeAvg(string items) {
  int count;
  double sum = FunctoidAccumulate("+", items, out count);
  return FunctoidPrint(sum / count);
}

public string CumulativeMin(string items) {
  int count;
  return FunctoidPrint(FunctoidAccumulate("min", items, out count));
}

public string CumulativeMax(string items) {
  int count;
  return FunctoidPrint(FunctoidAccumulate("max", items, out count));
}

public string Assert(string condition, string complaint, string result) {
  if (!FunctoidIsTrue(condition)) throw new System.InvalidOperationException("assertion failed: " + complaint);
  return result;
}

// The characters that lie wholly in a range. Half of a surrogate pair is not XML.
string FunctoidSlice(string text, int from, int to) {
  from = System.Math.Max(from, 0);
  to = System.Math.Min(to, text.Length);
  if (from < to && char.IsLowSurrogate(text[from])) from++;
  if (from < to && char.IsHighSurrogate(text[to - 1])) to--;
  return from < to ? text.Substring(from, to - from) : "";
}

// Undoes the changes of case that turn another letter into an ASCII one.
string FunctoidKeepLetters(string text, string changed) {
  char[] letters = changed.ToCharArray();
  for (int i = 0; i < letters.Length; i++) {
    if (text[i] > 127 && letters[i] <= 127) letters[i] = text[i];
  }
  return new string(letters);
}

// Combines the inputs from left to right, and gives nothing if one is not a number.
string FunctoidFold(string operation, string[] inputs) {
  double result = 0;
  for (int i = 0; i < inputs.Length; i++) {
    double number;
    if (!FunctoidTryNumber(inputs[i], out number)) return "";
    result = i == 0 ? number : FunctoidCombine(operation, result, number);
  }
  return FunctoidPrint(result);
}

// Combines the items that are numbers, and gives NaN if there is none. A vertical bar follows each item.
double FunctoidAccumulate(string operation, string items, out int count) {
  double result = double.NaN;
  count = 0;
  foreach (string item in items.Split('|')) {
    double number;
    if (!FunctoidTryNumber(item, out number)) continue;
    result = count == 0 ? number : FunctoidCombine(operation, result, number);
    count++;
  }
  return result;
}

double FunctoidCombine(string operation, double x, double y) {
  switch (operation) {
    case "+": return x + y;
    case "-": return x - y;
    case "*": return x * y;
    case "/": return x / y;
    case "%": return x % y;
    case "min": return System.Math.Min(x, y);
    default: return System.Math.Max(x, y);
  }
}

// Orders two numbers by value, and anything else by character code.
int FunctoidCompare(string left, string right) {
  double x, y;
  if (!FunctoidTryParse(left, out x) || !FunctoidTryParse(right, out y)) return string.CompareOrdinal(left, right);
  FunctoidCheckComma(left, x);
  FunctoidCheckComma(right, y);
  return x.CompareTo(y);
}

// Compares two numbers by value, and anything else as text.
bool FunctoidSame(string left, string right) {
  double x, y;
  if (FunctoidTryParse(left, out x) && FunctoidTryParse(right, out y)) return x == y;
  return left == right;
}

// True is the word in any case, or a number above zero.
bool FunctoidIsTrue(string text) {
  double number;
  return text.Trim().ToLowerInvariant() == "true" || FunctoidTryParse(text, out number) && number > 0;
}

// A count or a position. It is 0 for a text that is no number, is negative or is beyond 32 bits.
int FunctoidCount(string text) {
  int count;
  return FunctoidTryInteger(text, out count) ? System.Math.Max(count, 0) : 0;
}

// Drops the fraction. A number beyond 32 bits gives the least int.
bool FunctoidTryInteger(string text, out int integer) {
  double number;
  bool isNumber = FunctoidTryNumber(text, out number);
  number = System.Math.Truncate(number);
  integer = number >= int.MinValue && number <= int.MaxValue ? (int)number : int.MinValue;
  return isNumber;
}

// A number to compute with, or NaN.
double FunctoidNumber(string text) {
  double number;
  return FunctoidTryNumber(text, out number) ? number : double.NaN;
}

bool FunctoidTryNumber(string text, out double number) {
  if (!FunctoidTryParse(text, out number)) return false;
  FunctoidCheckComma(text, number);
  return true;
}

// A number may have outer spaces, thousands commas and an exponent.
bool FunctoidTryParse(string text, out double number) {
  System.Globalization.NumberStyles styles = System.Globalization.NumberStyles.Float | System.Globalization.NumberStyles.AllowThousands;
  return double.TryParse(text, styles, System.Globalization.CultureInfo.InvariantCulture, out number);
}

// .NET reads 6,90 as 690. A comma that cannot be there to group thousands fails the message instead.
void FunctoidCheckComma(string text, double number) {
  int comma = text.LastIndexOf(',');
  if (comma < 0 || number == 0) return;
  string after = text.Substring(comma + 1);
  int digitsAfter = after.Length - after.TrimStart("0123456789".ToCharArray()).Length;
  if (digitsAfter == 3 && text.Substring(0, comma).IndexOfAny("123456789".ToCharArray()) >= 0) return;
  throw new System.FormatException("a functoid would read \"" + text + "\" as " + FunctoidPrint(number) + ", since it takes a comma to group thousands");
}

// Prints 15 significant digits, and nothing for a result that is undefined.
string FunctoidPrint(double number) {
  if (double.IsNaN(number) || double.IsInfinity(number)) return "";
  return number == 0 ? "0" : number.ToString("G15", System.Globalization.CultureInfo.InvariantCulture);
}

bool FunctoidTryDate(string text, out System.DateTime date) {
  return System.DateTime.TryParse(text, System.Globalization.CultureInfo.InvariantCulture, System.Globalization.DateTimeStyles.None, out date);
}

string FunctoidPrintDate(System.DateTime date, string format) {
  return date.ToString(format, System.Globalization.CultureInfo.InvariantCulture);
}
