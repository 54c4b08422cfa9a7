package secrets

import (
	"strings"
	"testing"
)

// In these files, each secret is between « and ».
var marked = map[string]string{
	"connection.cs":   `var c = new SqlConnection("Data Source=«db1»;Initial Catalog=«Sales»;User ID=«sa»;Password=«p&<1»;Timeout=5");`,
	"verbatim.cs":     `string c = @"Server=«.\sql»;Database=«a»;Pwd=«""x;y""»"; string d = "kept";`,
	"quoted.cs":       `Open("uid=«me»;dsn=«a»;password=«\"x;y\"»;", ';', "Pwd=«1»");`,
	"joined.cs":       `c = "Server=" + server + ";Password=" + password + ";"; d = $"Password={password};"; e = string.Format("Pwd={0}", p);`,
	"named.cs":        `const string FtpPassword = "«a b»"; settings["ApiKey"] = "«k1»"; new NetworkCredential("me", "«x»");`,
	"keys.cs":         `const string Password = "DbPassword", PasswordPath = "/a/b"; if (password == "none") x = isSet ? password : "none";`,
	"odbc.cs":         `Open("Driver={A};Pwd=«{a;b}»;", "Pwd=«{p@ss}»", $"Pwd={settings.Read(1)};");`,
	"weak.cs":         `string password = "«topsecret»", pwd = "ftp.password"; Login(user: "me", password: "«x1»");`,
	"query.cs":        `Get(address + "?sv=1&sig=«0123456789abcdefghijk»");`,
	"code.cs":         `int a=1;password=Read();server=b;database=c; string pwd = "";`,
	"comment.cs":      "// password = \"«old1»\";\n/* Server=«a»;Database=«b»;Pwd=«c»*/ x = 1;",
	"address.cs":      `Get("ftp://me:«x@1»@example.org/in", "https://example.org/f?a=1&code=«0123456789abcdefghijk»&code=US", "Basic «bWU6eDEyMw==»", "Basic Package_2024");`,
	"xml.cs":          `doc.LoadXml("<a><Password>«x1»</Password></a>"); s = "<Password>" + p + "</Password>";`,
	"component.btp":   `<Property Name="SftpPassword"> <Value xsi:type="xsd:string">«a&amp;b»</Value></Property><Property Name="Size"><Value>5</Value></Property>`,
	"empty.btp":       `<Property Name="Password"><Value/></Property><Property Name="Password"/><Value>5</Value>`,
	"lookup.btm":      `<Parameter Type="constant" Value="Provider=SQLOLEDB;Data Source=«db»;User ID=«sa»;Password=«a&amp;b»"/>`,
	"constant.btm":    `<Value value="«x1»" Query="/*[local-name()='Login']/*[local-name()='Password']"/><Value value="me" Query="/*[local-name()='User']"/>`,
	"script.btm":      `<Script><![CDATA[string F(string b) { int a=1;password=b; return "Pwd=«x1»;"; }]]></Script>`,
	"sheet.xsl":       `<a><s:Password><xsl:text>«x1»</xsl:text></s:Password><Password><xsl:value-of select="concat('Pwd=«x2»', Password)"/></Password><HasPassword>true</HasPassword>kept</a>`,
	"web.config":      `<add key="ApiSecret" value="«x1»"/><identity password='«x2»'/><!-- <add connectionString="Driver={A};Server=«a»;Uid=«b»;Pwd=«c»"/> -->`,
	"entities.config": `<add connectionString="metadata=a;provider connection string=&quot;data source=«a»;user id=«b»;password=«c»&quot;"/>`,
	"flow.odx": `<om:Property Name="InitialValue" Value="&quot;«x1»&quot;"/><om:Property Name="Expression" Value="m(FTP.Password) = &quot;«x&lt;2»&quot;;&#xD;&#xA;"/>` +
		"\n#endif // __DESIGNER_DATA\n" + `strPwd = "«x1»"; m(FTP.Password) = "«x<2»"; other = "x1";`,
	"input.xml": `<Password>data is not source</Password>`,
}

var unmarked = strings.NewReplacer("«", "", "»", "")

func TestOnlySecretsAreMasked(t *testing.T) {
	for name, text := range marked {
		want := pattern(`«[^»]*»`)().ReplaceAllString(text, Mask)
		if got := MaskFile(name, unmarked.Replace(text)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func FuzzMaskFile(f *testing.F) {
	for name, text := range marked {
		f.Add(name, unmarked.Replace(text))
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		if masked := MaskFile(name, text); masked != text && !strings.Contains(masked, Mask) {
			t.Errorf("%q became %q", text, masked)
		}
		for _, span := range InExcerpt(text) {
			if span.Start > span.End || span.End > len(text) {
				t.Errorf("%v is not in %q", span, text)
			}
		}
	})
}
