package exports

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

func export(s *scene.Scene, o author.ExportOptions) (*author.Exported, error) {
	return author.Export(work.FS(s.Files), s.Tab(), s.Load().Pipeline.Config, o)
}

// SaveExportedMap saves the open tab's map as a stylesheet. Its fields are those of author.ExportOptions.
type SaveExportedMap struct {
	NoScripts    bool `json:"noScripts,omitempty"`
	WithStandIns bool `json:"withStandIns,omitempty"`
}

// Do implements scene.Action.
func (a SaveExportedMap) Do(s *scene.Scene) error {
	exported, err := export(s, author.ExportOptions(a))
	if err != nil {
		return err
	}
	s.Download(nameWith(s, "xsl"), exported.XSLT)
	return nil
}

func stylesheetView(s *scene.Scene) g.Node {
	exported, err := remembered(s, func() (*author.Exported, error) { return export(s, author.ExportOptions{}) })
	if err != nil {
		return faultView(err)
	}
	verdict := "The stylesheet is plain XSLT 1.0, which any processor runs with nothing else."
	switch {
	case exported.Needs != nil:
		verdict = "The map calls what no stylesheet can hold. These must be supplied, as the comment at the top of the file repeats:"
	case exported.HasScripts:
		verdict = "On .NET Framework, `XslCompiledTransform` runs the stylesheet with nothing else. Load it with `XsltSettings.TrustedXslt`."
	}
	offer := func(id, title, about string, action SaveExportedMap) g.Node {
		return ui.Tile(title, about, h.ID(id), ui.Does(action))
	}
	mayHoldStandIns := exported.Needs != nil && len(s.Load().Pipeline.Config.StandIns) > 0
	return g.Group{
		h.P(h.ID("export-verdict"), ui.Prose(verdict)),
		g.If(exported.Needs != nil, h.Ul(h.Class("needs"), g.Map(exported.Needs, func(need author.Need) g.Node {
			return h.Li(h.B(ui.UserText(need.What)), h.Div(ui.Lettered(ui.VisibleLines(need.How))))
		}))),
		ui.Box("tiles",
			offer("export-whole", "Download the stylesheet", "What `debatch compile` prints.", SaveExportedMap{}),
			g.If(mayHoldStandIns, offer("export-stand-ins", "With the stand-ins", "Their constants and tables take the place of those calls.", SaveExportedMap{WithStandIns: true})),
			g.If(exported.HasScripts, offer("export-no-scripts", "Without functoid scripts",
				"For a processor that cannot run C#. It must supply the functoids as extension functions.", SaveExportedMap{NoScripts: true}))),
	}
}
