package stages

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/totals"
	"github.com/debatch/debatch/internal/app/work"
)

// A new port follows from the configuration and the files, and never from how the last run went:
// that may have failed for the very want of this port.

func addPort(s *scene.Scene) error {
	var unsettled error
	err := s.Configure(func(c *config.Document) {
		number := c.Len("send")
		port := config.Item("send", number)
		name := freePortName(c)
		c.Set(port+".name", config.Scalar(name))
		if number > 0 {
			copyFormat(c, config.Item("send", 0), port)
		} else {
			unsettled = chooseFormat(s, c, port)
		}
		showNew(s, inspect.StageID(port))
	})
	return cmp.Or(err, unsettled)
}

func freePortName(c *config.Document) string {
	var taken []string
	for _, port := range c.Items("send") {
		taken = append(taken, c.Get(port+".name"))
	}
	name := "output"
	for n := len(taken) + 1; slices.Contains(taken, name); n++ {
		name = fmt.Sprint("output", n)
	}
	return name
}

// copyFormat makes a port write as another does, without taking that one's messages or its file.
func copyFormat(c *config.Document, from, to string) {
	for _, key := range c.Keys(from) {
		if key != "name" && key != "filter" && key != "file" {
			c.Set(to+"."+key, c.Copy(from+"."+key))
		}
	}
}

// chooseFormat makes a first port write the input's own format if the messages still have that, or else the flat
// file that some schema describes, or else XML. Its error is for what is left to the user.
func chooseFormat(s *scene.Scene, c *config.Document, port string) error {
	found, err := author.FlatPort(work.FS(s.Files), s.Load().Pipeline.Config.Receive, typeAtPorts(s))
	if err != nil || len(found.Schema) == 0 {
		return err
	}
	c.Set(port+".header", config.Scalar(found.Header))
	c.Set(port+".schema", config.Names(found.Schema...))
	c.Set(port+".trailer", config.Scalar(found.Trailer))
	isOwnFormat := slices.ContainsFunc(c.List("receive.schema"), func(named string) bool {
		file, _, _ := strings.Cut(named, "#")
		return named == found.Schema[0] || file == found.Schema[0]
	})
	if isOwnFormat {
		for _, key := range []string{"decimalComma", "filler", "totals"} {
			c.Set(port+"."+key, c.Copy("receive."+key))
		}
		if c.Has("receive.header") {
			c.Set("receive.preserveHeader", config.Scalar("true"))
		}
	}
	c.Set(port+".batch", config.Scalar("true"))
	// The input's own trailer would otherwise be written blank.
	if isOwnFormat && c.Has(port+".trailer") && !c.Has(port+".totals") {
		return addFoundTotals(s, c, port)
	}
	return nil
}

// typeAtPorts returns the type of the messages that leave the last step, or "".
// If none has got that far, it is that of the last message to be seen after the last step that may change it.
func typeAtPorts(s *scene.Scene) string {
	port := s.Graph[len(s.Graph)-1]
	for _, before := range port.Upstream() {
		if stage := s.StageAt(before.ID); stage != nil {
			for row := range stage.Len() {
				if outline := stage.Row(row); outline.Role == "" && !outline.Failed {
					return stage.Message(row).Type()
				}
			}
		}
		if made := s.Load().Pipeline.TypeMadeBy(before.ID); made != "" {
			return made
		}
		if before.Kind != inspect.GroupKind && before.Kind != inspect.SetKind {
			break
		}
	}
	return ""
}

// FindTotals adds the totals that hold in the input to the receive stage or to a port.
type FindTotals struct {
	Stage inspect.StageID `json:"stage"`
}

// Intent implements scene.Undoable.
func (FindTotals) Intent() work.Intent { return work.Intent{Label: "adding the totals"} }

// Do implements scene.Action.
func (a FindTotals) Do(s *scene.Scene) error {
	var unsettled error
	err := s.Configure(func(c *config.Document) { unsettled = addFoundTotals(s, c, string(a.Stage)) })
	return cmp.Or(err, unsettled)
}

// wholeInput returns the disassembler's stage if it has read all of the input, with its trailer.
// A step or a port that fails is no obstacle: the input is then read again without them.
func wholeInput(s *scene.Scene) *inspect.Stage {
	run := s.Run().Run
	if !run.Done || run.SuspendedSoFar() > 0 && !s.IsBare() {
		alone, err := config.Parse(s.PlainDocument(inspect.ConfigName).Text)
		if err != nil {
			return nil
		}
		alone.Set("steps", nil)
		alone.Set("send", nil)
		input := inspect.Input{Name: s.InputName(), Data: s.Files[s.InputName()]}
		run = s.NewWorkspace().Load([]byte(alone.String())).Run(input)
		run.Do(func() error { return nil })
	}
	read := run.Stage(inspect.ReceiveID)
	if read == nil || read.Failed > 0 || read.Len() == read.Messages {
		return nil
	}
	return read
}

// addFoundTotals returns an error for what is left to the user.
func addFoundTotals(s *scene.Scene, c *config.Document, stage string) error {
	first := wholeInput(s)
	if first == nil {
		return errors.New("the trailer's totals can be worked out only from an input that is read whole, with its trailer; until then, add them under Options")
	}
	block, _ := strconv.Atoi(c.Get(stage + ".filler.block")) // Without filler there are no blocks.
	found, unexplained := totals.Find(first, s.Document(s.InputName()).Text, block)
	known := map[string]bool{}
	for _, at := range c.Items(stage + ".totals") {
		known[c.Get(at+".field")] = known[c.Get(at+".field")] || c.Get(at+".in") == "trailer"
	}
	for _, total := range found {
		if at := config.Item(stage+".totals", c.Len(stage+".totals")); !known[total.Field] {
			c.Set(at, config.Snippet(`{field: "", in: trailer}`))
			c.Set(at+".field", config.Scalar(total.Field))
			c.Set(at+".count", config.Scalar(total.Count))
			c.Set(at+".sum", config.Scalar(total.Sum))
			if total.Digits > 0 {
				c.Set(at+".digits", config.Scalar(strconv.Itoa(total.Digits)))
			}
		}
	}
	if len(unexplained) > 0 {
		return fmt.Errorf("no count or sum in the input gives the trailer's %s; add a total for any that needs one", strings.Join(unexplained, ", "))
	}
	return nil
}
