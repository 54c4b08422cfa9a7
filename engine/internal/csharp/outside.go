package csharp

import (
	"errors"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// outsideTypes lists well-known types that reach outside a map.
var outsideTypes = [...]struct{ namespace, names string }{
	{"System.IO", " File FileInfo FileStream Directory DirectoryInfo   "},
	{"System.Net", " WebClient WebRequest HttpWebRequest Dns "},
	{"System.Diagnostics", "  Process EventLog TraceSource Debugger  "},
	{"System.Data.SqlClient", "  SqlConnection SqlCommand SqlDataReader SqlDataAdapter SqlTransaction SqlParameter SqlException  "},
	{"System.Configuration", " ConfigurationManager ConfigurationSettings "},
	{"Microsoft.Win32", " Registry "},
	{"System.Data", " DataSet DataTable DataRow "},
	{"System.Net.Mail", " SmtpClient MailMessage "},
	{"log4net", " ILog LogManager "},
	{"Microsoft.BizTalk.Bam.EventObservation", " OrchestrationEventStream DirectEventStream BufferedEventStream EventStream "},
	{"Microsoft.BizTalk.CAT.BestPractices.Framework.Instrumentation", " TraceManager IComponentTraceProvider "},
	{"Microsoft.BizTalk.SSOClient.Interop", " ISSOConfigStore ISSOTicket ISSOLookup1 ISSOLookup2 SSOConfigStore "},
	{"Microsoft.RuleEngine", " Policy TypedXmlDocument "},
}

// qualify gives such a type its namespace, so that a refusal names it in full.
func qualify(path string) string {
	first, _, _ := strings.Cut(path, ".")
	for _, group := range outsideTypes {
		if hasWord(group.names, first) {
			return group.namespace + "." + path
		}
	}
	return path
}

// explainOutside says why a name is missing from the library.
func explainOutside(d *diag.Diagnostic, path string) *diag.Diagnostic {
	for _, group := range outsideTypes {
		if strings.HasPrefix(qualify(path), group.namespace+".") {
			return d.Hintf("scripts have no access to files, the network, settings or other processes")
		}
	}
	var names []string
	for _, t := range libraryTypes() {
		names = append(names, t.shortName())
	}
	first, _, _ := strings.Cut(path, ".")
	return suggest(d, first, names)
}

func needsStandIn(at diag.Span, path string) *diag.Diagnostic {
	path = qualify(path)
	return missingStandIn(at, path).Restatef("%s is not supported in scripts", path)
}

func (c *compiler) standIn(path string) func([]string) (string, error) {
	if path == "" || c.options.Extern == nil {
		return nil
	}
	names := []string{path, qualify(path), "System." + path}
	for _, space := range c.usings() {
		names = append(names, space+"."+path)
	}
	for _, name := range names {
		if run := c.options.Extern(name); run != nil {
			return run
		}
	}
	return nil
}

func (c *compiler) callStandIn(run func([]string) (string, error), path string, x *syntax.CallExpr) operand {
	var inputs []evaluator
	for _, o := range c.expressions(x.Args...) {
		inputs = append(inputs, c.asText(o))
	}
	here := c.site(x.Span())
	c.size += heavyCost
	c.method.isUnrepeatable = true
	return operand{t: tString, standIn: true, eval: func(in *Instance) value {
		args := make([]string, len(inputs))
		for i, input := range inputs {
			args[i] = input(in).string()
		}
		in.site = here
		return in.ask(run, path, args)
	}}
}

// Maskable returns the words of an error from a stand-in or an extension function. Unless the error is a diag.Phrase,
// which says where its values are, any of it may come from the message.
func Maskable(err error) diag.Phrase {
	if _, isPhrase := errors.AsType[diag.Phrase](err); isPhrase {
		return diag.Phrasef("%v", err)
	}
	return diag.Phrasef("%s", diag.Value(err.Error()))
}
