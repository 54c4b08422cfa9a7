package btm

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"github.com/debatch/debatch/engine/internal/btmcs"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
	"github.com/debatch/debatch/engine/internal/xslt"
)

// BizTalk's XSLT does a database functoid in C#: DBLookup finds a row and returns a handle, which DBValueExtract and
// DBErrorExtract take. Here the handle is the lookup's own inputs, and the extractor calls the stand-in that the .btm would.

// databaseCode knows the stand-ins that the database functoids of one of BizTalk's stylesheets need.
type databaseCode struct {
	linker *linker
	// names holds the stand-in for each table and column that is extracted.
	names []string
	// columns holds a column that is extracted from each table, and tolerant the tables that have an Error Return.
	columns  map[string]string
	tolerant map[string]bool
}

const (
	lookupArity   = 5 // its number, and then the functoid's four inputs
	tableArgument = 3
)

// readDatabaseCode returns nil for a stylesheet that looks nothing up.
func readDatabaseCode(k *linker, stylesheet []byte) *databaseCode {
	// Validate Map saves its XSLT in UTF-16, where every other byte of the name is zero.
	if !bytes.Contains(bytes.ReplaceAll(stylesheet, []byte{0}, nil), []byte(":DBLookup(")) {
		return nil
	}
	parsed, _, err := xmldoc.Parse("", stylesheet)
	if err != nil {
		return nil
	}
	d := &databaseCode{linker: k, columns: map[string]string{}, tolerant: map[string]bool{}}
	for _, call := range btmcs.ReadCode(parsed.FirstElement()).Calls {
		if len(call.Args) == 0 || call.Args[0].Result == nil || len(call.Args[0].Result.Args) != lookupArity {
			continue
		}
		table := constantOf(call.Args[0].Result.Args[tableArgument])
		switch call.Local {
		case "DBErrorExtract":
			d.tolerant[table] = true
		case "DBValueExtract":
			column := constantOf(call.Args[len(call.Args)-1])
			d.columns[table] = column
			d.names = union(d.names, []string{lookupName(table, column)})
		}
	}
	return d
}

func constantOf(a btmcs.Argument) string {
	if a.Constant == nil {
		return ""
	}
	return *a.Constant
}

func lookupName(table, column string) string {
	if table == "" {
		return "Database Lookup"
	}
	return strings.TrimSuffix("Database Lookup/"+table+"/"+column, "/")
}

// findDatabaseCode readies the linker for BizTalk's database methods, and refuses each lookup that has no stand-in.
// A stand-in for DBValueExtract itself serves for them all.
func (k *linker) findDatabaseCode(path string, stylesheet []byte) error {
	k.database = readDatabaseCode(k, stylesheet)
	if k.database == nil || k.standIn("DBValueExtract") != nil {
		return nil
	}
	var refusals diag.List
	for _, name := range k.database.names {
		if k.standIn(name) == nil {
			k.lacks = append(k.lacks, Lack{Name: name, IsExternal: true})
			refusals = append(refusals, k.database.refusal(name).In(&diag.Source{Name: path}))
		}
	}
	return refusals.Err()
}

// function returns the code of one of BizTalk's database methods, or nil.
func (d *databaseCode) function(space, local string, arity int) xslt.Function {
	var compute func(args []string) (string, error)
	switch {
	case d == nil || space != csharpNamespace:
		return nil
	case local == "DBLookupShutdown":
		compute = func([]string) (string, error) { return "", nil }
	case local == "DBLookup" && arity == lookupArity:
		compute = func(args []string) (string, error) {
			handle, err := json.Marshal(args)
			return string(handle), err
		}
	case local == "DBValueExtract" && arity == 2, local == "DBErrorExtract" && arity == 1:
		compute = d.extract
	default:
		return nil
	}
	return func(call *xslt.Call, args []xpath.Value) (xpath.Value, error) {
		texts := make([]string, len(args))
		for i, arg := range args {
			texts[i] = strings.Clone(arg.AsString(call.Context))
		}
		result, err := compute(texts)
		return xpath.Value{Text: result}, err
	}
}

// extract is Value Extractor if the handle comes with a column, and otherwise Error Return.
func (d *databaseCode) extract(args []string) (string, error) {
	var lookup []string
	if json.Unmarshal([]byte(args[0]), &lookup) != nil || len(lookup) != lookupArity {
		return "", errors.New("its first input is not the result of a Database Lookup")
	}
	table, wantsError := lookup[tableArgument], len(args) == 1
	column := d.columns[table]
	if !wantsError {
		column = args[1]
	}
	standIn := d.linker.standIn(lookupName(table, column))
	if standIn == nil {
		return "", d.refusal(lookupName(table, column))
	}
	result, err := standIn(append(lookup[1:], column))
	switch {
	case wantsError && err != nil:
		return err.Error(), nil
	case wantsError, err != nil && d.tolerant[table]:
		return "", nil
	}
	return result, err
}

func (d *databaseCode) refusal(name string) *diag.Diagnostic {
	return suggestStandIn(diag.Errorf("needs-stand-in", "%s needs a database, which a map cannot reach here", name), name)
}
