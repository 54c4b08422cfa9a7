package csharp

import (
	"errors"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/diag"
)

const eastern = `var z = TimeZoneInfo.FindSystemTimeZoneById("Eastern Standard Time"); `

func TestHoursWhenTheClocksChange(t *testing.T) {
	_, in := mustCompile(t, "")
	zone := in.namedZone(ofString("Eastern Standard Time"))
	for code, want := range map[string]string{
		`DateTime.Parse("2024-11-03T00:30").ToUniversalTime().Hour`:                              "4",
		`TimeZoneInfo.ConvertTimeFromUtc(DateTime.Now, TimeZoneInfo.Utc)`:                        "ArgumentException",
		`DateTime.Parse("2024-11-03T01:30").ToUniversalTime().Hour`:                              "6",
		`DateTime.Parse("2024-03-10T02:30").ToUniversalTime().Hour`:                              "7",
		`DateTime.Parse("2024-03-10T03:30").ToUniversalTime().Hour`:                              "7",
		`TimeZoneInfo.ConvertTimeToUtc(new DateTime(2024, 3, 10, 2, 30, 0))`:                     "ArgumentException",
		`DateTime.Parse("2024-11-03T05:30Z").ToUniversalTime().Hour`:                             "5",
		eastern + `return TimeZoneInfo.ConvertTimeToUtc(new DateTime(2024, 3, 10, 2, 0, 0), z);`: "ArgumentException",
	} {
		class, in := mustCompile(t, caseScript(code))
		if err := in.Reset(testEnv(zone)); err != nil {
			t.Fatal(err)
		}
		got, err := call(class.Method("Run", 0), in)
		if text, _ := got.(string); !strings.HasPrefix(text, want) {
			t.Errorf("%s: got %v, %v, want %s", code, got, err, want)
		}
	}
}

func TestWhatWindowsAloneKnowsIsRefused(t *testing.T) {
	for code, want := range map[string]string{
		eastern + `return TimeZoneInfo.ConvertTimeFromUtc(new DateTime(2005, 3, 20), z);`: "before 2007",
		`Encoding.GetEncoding("iso-8859-8").GetBytes("è")`:                                "lacks the character",
		`"e\u0301".StartsWith("é")`:                                                       "combining accents",
		`"xe\u0301".IndexOf("e")`:                                                         "combining accents",
		`char.GetNumericValue('½')`:                                                       "numeric value",
	} {
		_, err := run(caseScript(code), Options{}, "Run")
		if list := diag.From(err); len(list) != 1 || list[0].Code != "script-unsupported" || !strings.Contains(list[0].Message, want) {
			t.Errorf("%s: got %v", code, err)
		}
	}
}

func TestTheNearestValueCanBeAcceptedInOneMethod(t *testing.T) {
	for code, want := range map[string]string{
		eastern + `return TimeZoneInfo.ConvertTimeFromUtc(new DateTime(2005, 7, 1, 12, 0, 0), z).Hour;`: "8",
		`BitConverter.ToString(Encoding.GetEncoding(1252).GetBytes("éł😀"))`:                             "E9-3F-3F-3F",
		`"xe\u0301".IndexOf("e")`: "1",
	} {
		_, err := run(caseScript(code), Options{Accept: diag.Accepted{"script-unsupported:Other"}}, "Run")
		list := diag.From(err)
		if len(list) != 1 || list[0].Accept == "" {
			t.Fatalf("%s: got %v, which offers nothing", code, err)
		}
		if got, err := run(caseScript(code), Options{Accept: diag.Accepted{list[0].Accept}}, "Run"); got != want {
			t.Errorf("%s: got %v, %v, want %s", code, got, err, want)
		}
	}
}

func TestMaskingLeavesNoValue(t *testing.T) {
	const secret = "4111222233334444"
	o := Options{Extern: func(name string) func([]string) (string, error) {
		if name != "Acme.Find" {
			return nil
		}
		return func(args []string) (string, error) { return "", errors.New("no row " + args[0]) }
	}}
	for _, body := range []string{
		`Convert.ToInt32(long.Parse(s));`, `int.Parse(s);`, `s.Substring(40);`, `(s + s + s + s).Substring(400);`, `throw new Exception("bad " + s);`,
		`try { XmlConvert.ToBoolean(s); } catch (Exception e) { throw e; }`, `XmlConvert.ToDateTime(s);`, `throw new ArgumentException("a", s);`,
		`var h = new Hashtable(); h.Add(s, 1); h.Add(s, 1);`, `var d = new Dictionary<long, int>(); d[long.Parse(s)]++;`,
		`Enum.Parse(typeof(DayOfWeek), s);`, `new Regex("(" + s);`, `new XmlDocument().LoadXml("<a" + s + "></b>");`,
		`new XmlDocument().SelectNodes(s + "[");`, `new CultureInfo("xx-" + s);`, `Encoding.GetEncoding(s);`,
		`TimeZoneInfo.FindSystemTimeZoneById(s);`, `Acme.Find(s);`, `DateTime.Now.AddDays(double.Parse(s) / 1e8);`,
	} {
		_, err := run("void F(string s) { "+body+" }", o, "F", secret)
		if err == nil || !strings.Contains(diag.From(err)[0].Render(), secret[:8]) {
			t.Errorf("%s: the value is not shown: %v", body, err)
			continue
		}
		d := diag.From(err)[0]
		d.Mask()
		if strings.Contains(d.Render(), secret[:4]) {
			t.Errorf("%s: %s", body, d.Render())
		}
	}
}
