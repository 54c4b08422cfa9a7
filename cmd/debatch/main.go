// Command debatch runs BizTalk flat-file schemas, envelopes and maps without BizTalk.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/debatch/debatch/engine"
)

// version is set by release builds.
var version string

type commands struct {
	globals

	Split    splitCommand    `cmd:"" group:"Run" help:"Debatch one interchange into XML messages."`
	Map      mapCommand      `cmd:"" group:"Run" help:"Apply a .btm, .btm.cs, .xsl or .xslt to each message."`
	Assemble assembleCommand `cmd:"" group:"Run" help:"Write all messages as one flat file or one XML envelope."`
	Run      runCommand      `cmd:"" group:"Run" help:"Run the whole pipeline of a debatch.yaml."`
	Watch    watchCommand    `cmd:"" group:"Run" help:"Process the files dropped into a folder."`
	Serve    serveCommand    `cmd:"" group:"Run" help:"Serve the playground on this machine."`

	Test     testCommand     `cmd:"" group:"Check" help:"Run every workspace that has expectations."`
	Validate validateCommand `cmd:"" group:"Check" help:"Check an XML or flat instance against its schema."`
	Verify   verifyCommand   `cmd:"" group:"Check" help:"Compare a map with the XSLT that BizTalk built from it, another stylesheet or a program."`
	Scan     scanCommand     `cmd:"" group:"Check" help:"Say which artefacts of a BizTalk source tree run here, and why the others do not."`

	Init       initCommand       `cmd:"" group:"Write" help:"Start a workspace from a sample or from your own files."`
	Infer      inferCommand      `cmd:"" group:"Write" help:"Draft a schema from a flat file, from XML or from a table of fields."`
	Generate   generateCommand   `cmd:"" group:"Write" help:"Write a sample that a schema accepts, or inputs that cover a map."`
	Compile    compileCommand    `cmd:"" group:"Write" help:"Print a map as XSLT 1.0 that .NET runs with nothing else."`
	Describe   describeCommand   `cmd:"" group:"Write" help:"Write the mapping sheet of a map, as HTML, Markdown or CSV."`
	Schema     schemaCommand     `cmd:"" group:"Write" help:"Print the JSON Schema of debatch.yaml, for editors."`
	Completion completionCommand `cmd:"" group:"Write" help:"Print a completion script for bash, zsh or fish."`

	FFDasm   toolCommand `cmd:"" group:"BizTalk's pipeline tools" passthrough:"" name:"ffdasm" help:"FFDasm.exe, with its flags."`
	FFAsm    toolCommand `cmd:"" group:"BizTalk's pipeline tools" passthrough:"" name:"ffasm" help:"FFAsm.exe, with its flags."`
	XMLDasm  toolCommand `cmd:"" group:"BizTalk's pipeline tools" passthrough:"" name:"xmldasm" help:"XmlDasm.exe, with its flags."`
	XMLAsm   toolCommand `cmd:"" group:"BizTalk's pipeline tools" passthrough:"" name:"xmlasm" help:"XmlAsm.exe, with its flags."`
	Pipeline toolCommand `cmd:"" group:"BizTalk's pipeline tools" passthrough:"" name:"pipeline" help:"Pipeline.exe, with its flags."`
}

// globals are the flags of every command.
type globals struct {
	JSON    bool             `help:"Machine-readable output."`
	BizTalk bool             `name:"biztalk" help:"Do exactly what BizTalk does, faults included."`
	Accept  []string         `placeholder:"CODE" help:"Take an error on purpose, as the error offers it. Repeats."`
	Version kong.VersionFlag `help:"Print the version."`
}

// The exit statuses. The last two are what a shell reports for SIGINT and SIGPIPE.
const (
	exitDataFailed  = 1
	exitWrongSetup  = 2
	exitInterrupted = 130
	exitClosedPipe  = 141
)

// errDataFailed ends a command whose diagnostics have been shown.
var errDataFailed = errors.New("the data failed")

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	var cli commands
	parser := kong.Must(&cli, kong.Name("debatch"), kong.Vars{"version": "debatch " + buildVersion()},
		kong.Description("Run BizTalk's flat-file schemas, envelopes and maps without BizTalk.\n\nTo start: debatch init demo && debatch run demo"),
		kong.WithHyphenPrefixedParameters(true), // as in --separator ---
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true}))
	if len(args) == 0 || args[0] == "help" {
		args = append(args[min(len(args), 1):], "--help")
	}
	command, err := parser.Parse(args)
	if err != nil {
		help := "debatch"
		if failed, ok := errors.AsType[*kong.ParseError](err); ok && failed.Context != nil && failed.Context.Selected() != nil {
			help += " " + failed.Context.Selected().Name
		}
		cli.JSON = slices.Contains(args, "--json")
		cli.explain(usage(err.Error(), "see "+help+" --help"))
		return exitWrongSetup
	}
	ctx := untilInterrupted()
	command.BindTo(ctx, (*context.Context)(nil))
	switch err := runWithinMemory(command, &cli.globals); {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, syscall.EPIPE):
		return exitClosedPipe
	case errors.Is(err, errDataFailed):
		return exitDataFailed
	case errors.Is(err, errUnsure):
		return exitWrongSetup
	default:
		cli.explain(err)
		return exitWrongSetup
	}
}

// runWithinMemory reports a lack of memory by name where the engine does not, as when it compares or describes a large message.
func runWithinMemory(command *kong.Context, g *globals) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *engine.Diagnostic:
			g.explain(cause)
			err = errDataFailed
		default:
			panic(cause)
		}
	}()
	return command.Run(g)
}

// untilInterrupted returns a context that ends at Ctrl-C, so that a command can remove what it has half written.
func untilInterrupted() context.Context {
	// A closed pipe becomes an error from Write, rather than sudden death.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		// A second Ctrl-C now ends the process at once, and so does a clean-up that hangs.
		stop()
		const timeToCleanUp = 5 * time.Second
		time.Sleep(timeToCleanUp)
		os.Exit(exitInterrupted)
	})
	return ctx
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
