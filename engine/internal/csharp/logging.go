package csharp

import (
	"slices"
	"strconv"
	"strings"
)

// logNamespaces start the names of logging libraries and of BAM.
var logNamespaces = [...]string{
	"System.Diagnostics.EventLog", "System.Diagnostics.TraceSource", "System.Diagnostics.Debugger", "log4net.", "NLog.", "Serilog.", "Common.Logging.",
	"Microsoft.Extensions.Logging.", "Microsoft.ApplicationInsights.", "Microsoft.Practices.EnterpriseLibrary.Logging.",
	"Microsoft.BizTalk.CAT.BestPractices.Framework.Instrumentation.", "Microsoft.BizTalk.Bam.EventObservation.",
	"Microsoft.Practices.ESB.Exception.Management.EventLogger", "BizTalk.Factory.Logging.", "Be.Stateless.Logging.",
}

func isLogging(name string) bool {
	return slices.ContainsFunc(logNamespaces[:], func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// outsideFullName gives an outside name its namespace where that is known: for well-known types, and for the usual
// names of loggers in a file that imports a logging library.
func (c *compiler) outsideFullName(path string) string {
	first, _, _ := strings.Cut(path, ".")
	if hasWord(" Log Logger ILog ILogger LogManager LogEntry LogWriter TelemetryClient ", first) {
		for _, space := range c.usings() {
			if isLogging(space + ".") {
				return space + "." + path
			}
		}
	}
	return qualify(path)
}

// record answers a call to a log. Every level is enabled and every source exists. Any other result is its type's default.
func (in *Instance) record(name string, args []string) value {
	member := lastName(name)
	if strings.HasSuffix(member, "Enabled") || strings.HasSuffix(member, "Exists") {
		return ofString("true")
	}
	if !strings.HasPrefix(member, "Get") && !hasWord(" Close Dispose Flush IsAttached ", member) {
		in.Log(name, logText(args))
	}
	return value{}
}

// logText joins what a log is given. If the first has places such as {0}, the others fill them.
func logText(args []string) string {
	if len(args) < 2 || !strings.Contains(args[0], "{0}") {
		return strings.Join(args, ", ")
	}
	const mostPlaces, longest = 100, 1 << 20
	text := args[0]
	for i, arg := range args[1:min(len(args), mostPlaces)] {
		place := "{" + strconv.Itoa(i) + "}"
		if len(text)+strings.Count(text, place)*len(arg) <= longest {
			text = strings.ReplaceAll(text, place, arg)
		}
	}
	return text
}

// traceMembers are those of Trace, Debug and Console.
func traceMembers() []member {
	write := func(in *Instance, items []value) value {
		if in.OnLog == nil {
			return value{}
		}
		callee := in.class.sites[in.site].callee
		texts := make([]string, len(items))
		for i, item := range items {
			texts[i] = in.toString(item)
		}
		in.Log(callee.owner.full+"."+callee.name, logText(texts))
		return value{}
	}
	var members []member
	for name := range strings.FieldsSeq("Write WriteLine Print Fail TraceInformation TraceWarning TraceError") {
		members = append(members, member{"static void " + name + "(params object[])", func(in *Instance, a []value) value { return write(in, a[0].Items()) }})
	}
	for name := range strings.FieldsSeq("WriteIf WriteLineIf Assert") {
		members = append(members, member{"static void " + name + "(bool, params object[])", func(in *Instance, a []value) value {
			if a[0].bool() == (name == "Assert") {
				return value{}
			}
			return write(in, a[1].Items())
		}})
	}
	for name := range strings.FieldsSeq("Flush Indent Unindent Close") {
		members = append(members, member{"static void " + name + "()", nothing})
	}
	return members
}

// stopwatchMembers measure no time, since code takes none on the virtual clock.
func stopwatchMembers() []member {
	return append(emptyObjectMembers(), []member{
		{"static Self StartNew()", func(*Instance, []value) value { return ofData(nil) }},
		{"void Start()", nothing}, {"void Stop()", nothing}, {"void Reset()", nothing}, {"void Restart()", nothing},
		{"TimeSpan Elapsed", nothing}, {"long ElapsedMilliseconds", nothing}, {"long ElapsedTicks", nothing},
	}...)
}
