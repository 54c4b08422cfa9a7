package pipeline

import (
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/format/flat"
	"github.com/debatch/debatch/engine/internal/format/json"
	"github.com/debatch/debatch/engine/internal/format/jsonlines"
	"github.com/debatch/debatch/engine/internal/format/raw"
	"github.com/debatch/debatch/engine/internal/format/xml"
)

// formats are asked in this order. XML comes last, since it writes whatever no other does.
var formats = []format.Format{
	raw.Format,
	jsonlines.Format,
	json.Format,
	flat.Format,
	xml.Format,
}
