package property

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

const (
	systemSpace        = "http://schemas.microsoft.com/BizTalk/2003/system-properties"
	fileSpace          = "http://schemas.microsoft.com/BizTalk/2003/file-properties"
	xmlNormSpace       = "http://schemas.microsoft.com/BizTalk/2003/xmlnorm-properties"
	distinguishedSpace = schema.DistinguishedNamespace
)

// The properties that the engine writes itself.
var (
	MessageType            = Define(systemSpace, "MessageType")
	SequenceNumber         = Define(systemSpace, "InterchangeSequenceNumber")
	InterchangeID          = Define(systemSpace, "InterchangeID")
	LastInterchangeMessage = Define(systemSpace, "LastInterchangeMessage")
	ReceivePortName        = Define(systemSpace, "ReceivePortName")
	ReceivedFileName       = Define(fileSpace, "ReceivedFileName")
	SourceCharset          = Define(xmlNormSpace, "SourceCharset")
	PreservedHeader        = Define(xmlNormSpace, "FlatFileHeaderDocument")
)

var systemProperties = []*Definition{
	MessageType, SequenceNumber, InterchangeID, LastInterchangeMessage, ReceivePortName, ReceivedFileName, SourceCharset, PreservedHeader,
}

// Catalog is the properties that a pipeline's messages can have, and which of them it reads.
// Properties that nothing reads need not be computed.
type Catalog struct {
	// BizTalk promotes and demotes exactly as BizTalk does. Now then gives the local time zone.
	BizTalk bool
	Now     func() time.Time
	Accept  diag.Accepted
	// Resolve, if set, is asked first what a name means. It returns nil if it does not know.
	Resolve func(name string) *Definition

	known []*Definition
	read  map[xmldoc.ID]bool
	// isOpen says that code outside the engine sees, and may add, any property.
	isOpen bool
}

// NewCatalog returns a catalog of the system properties.
func NewCatalog() *Catalog {
	return &Catalog{read: map[xmldoc.ID]bool{}, known: slices.Clone(systemProperties)}
}

// add returns the one definition that all users of a property share. What any schema knows of it,
// that it is sensitive above all, thus holds for the fields that were compiled earlier too.
func (c *Catalog) add(space, name, builtin string, sensitive bool) *Definition {
	d := c.Lookup(space, name)
	if d == nil {
		d = Define(space, name)
		c.known = append(c.known, d)
	}
	// The system's definitions belong to every catalog, and never change.
	if !slices.Contains(systemProperties, d) {
		d.Type = cmp.Or(d.Type, builtin)
		d.Sensitive = d.Sensitive || sensitive
	}
	return d
}

// Add takes in a property that no stage has compiled yet.
func (c *Catalog) Add(d *Definition) *Definition { return c.add(d.Space, d.Name, d.Type, d.Sensitive) }

// addDemoted is add for a port's schema. A step can set a property before any schema has given it a namespace;
// unless another schema promotes the name, that is the property which the port means.
func (c *Catalog) addDemoted(space, name, builtin string, sensitive bool) *Definition {
	set := c.Lookup("", name)
	if set == nil || c.Lookup(space, name) != nil {
		return c.add(space, name, builtin, sensitive)
	}
	set.Sensitive = set.Sensitive || sensitive
	return set
}

// TakesFirst reports whether the property or key of this name may have several values, of which the first counts.
func (c *Catalog) TakesFirst(name string) bool { return c.BizTalk || c.Accept.Has(SeveralValues, name) }

// localZone returns the zone of a dateTime that states none, or nil if that is not to be guessed.
func (c *Catalog) localZone() *time.Location {
	if !c.BizTalk {
		return nil
	}
	return c.Now().Location()
}

// HasSensitive reports whether any property is sensitive.
func (c *Catalog) HasSensitive() bool {
	return slices.ContainsFunc(c.known, func(d *Definition) bool { return d.Sensitive })
}

// MarkRead records that the pipeline reads a property.
func (c *Catalog) MarkRead(d *Definition) { c.read[d.ID] = true }

// IsRead reports whether the pipeline reads a property.
func (c *Catalog) IsRead(d *Definition) bool { return c.isOpen || c.read[d.ID] }

// Lookup returns the property with a namespace and a name, or nil.
func (c *Catalog) Lookup(space, name string) *Definition {
	i := slices.IndexFunc(c.known, func(d *Definition) bool { return d.Space == space && d.Name == name })
	if i < 0 {
		return nil
	}
	return c.known[i]
}

// IsNamed reports whether the configuration or a port's schema asks for a property, whatever a custom step may do.
func (c *Catalog) IsNamed(d *Definition) bool { return c.read[d.ID] }

// MarkAllRead records a custom step, which may read or write any property.
func (c *Catalog) MarkAllRead() { c.isOpen = true }

// Label returns the name by which configuration refers to a property.
func (d *Definition) Label() string {
	if prefix, isBizTalks := bizTalkPrefixes[d.Space]; isBizTalks {
		return prefix + "." + d.Name
	}
	return d.Name
}

// Read finds a property and records that the pipeline reads it. The name is Name, BTS.Name,
// a .NET name such as Acme.Schemas.Name, or namespace#Name.
func (c *Catalog) Read(name string) (*Definition, error) {
	d, err := c.find(name)
	if err != nil {
		return nil, err
	}
	if d == nil && c.isOpen {
		return c.Written(name)
	}
	if d == nil {
		var labels []string
		for _, d := range c.known {
			if d.Space != distinguishedSpace {
				labels = append(labels, d.Label())
			}
		}
		problem := diag.Errorf("property-unknown", "no schema or earlier step promotes a property named %s", name).
			Hintf("promote it with a step such as set: {%s: XPATH}; the properties here are %s", name, strings.Join(labels, ", "))
		if nearest := diag.Nearest(name, labels); nearest != "" {
			problem.Hintf("did you mean %s?", nearest)
		}
		if strings.Contains(name, "/") && !strings.Contains(name, "#") {
			problem.Hintf("this looks like a path; promote it with a step such as set: {Name: XPATH}, or group with by: {xpath: XPATH}")
		}
		return nil, problem
	}
	c.MarkRead(d)
	return d, nil
}

// Written finds the property that a step sets, and defines it if it is new.
func (c *Catalog) Written(name string) (*Definition, error) {
	d, err := c.find(name)
	if d != nil || err != nil {
		return d, err
	}
	space, local := "", name
	if i := strings.LastIndexByte(name, '#'); i >= 0 {
		space, local = name[:i], name[i+1:]
	}
	if !xmldoc.IsName(local) {
		return nil, diag.Errorf("config-value", "%q cannot name a property", name).Hintf("use letters, digits, dots and hyphens, starting with a letter")
	}
	return c.add(space, local, "", false), nil
}

// find returns the property that a name means, or nil. A full name wins over one that only ends alike.
func (c *Catalog) find(name string) (*Definition, error) {
	if c.Resolve != nil {
		if d := c.Resolve(name); d != nil {
			return c.Add(d), nil
		}
	}
	last := name[strings.LastIndexByte(name, '.')+1:]
	for _, matches := range []func(*Definition) bool{
		func(d *Definition) bool { return d.Label() == name || d.Space+"#"+d.Name == name },
		func(d *Definition) bool { return d.Label() == last || d.Name == name },
	} {
		var found []*Definition
		var names []string
		for _, d := range c.known {
			if matches(d) {
				found = append(found, d)
				names = append(names, d.Space+"#"+d.Name)
			}
		}
		if len(found) > 1 {
			return nil, diag.Errorf("property-ambiguous", "%s could be any of %s", name, strings.Join(names, ", ")).
				Hintf("write namespace#Name, or in a filter prefix:Name with the prefix under namespaces")
		}
		if len(found) == 1 {
			return found[0], nil
		}
	}
	return nil, nil
}
