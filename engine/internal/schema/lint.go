package schema

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Lint returns warnings about what loads but is probably a mistake: body and promotion paths that
// fit no node, and annotations that BizTalk does not define.
func (s *Schema) Lint() diag.List {
	var found diag.List
	for _, root := range s.Roots {
		if root.BodyXPath != "" {
			found = append(found, lintBodyPath(root)...)
		}
		for _, p := range root.Promotions {
			found = append(found, lintPromotion(root, p)...)
		}
	}
	if s.Envelope && !slices.ContainsFunc(s.Roots, func(e *Element) bool { return e.BodyXPath != "" }) {
		found = append(found, placed(s.Info.Location(), diag.Warnf("lint-path", "this is an envelope, but no root has a body_xpath").
			Hintf("give the root's recordInfo a body_xpath that selects the element around the messages"))...)
	}
	// Package flatfile judges the annotations of a flat file, and other standards have their own.
	if standard := s.Info.text("standard"); !s.FlatFile && (standard == "" || identifies(standard, "xml")) {
		found = append(found, s.lintAnnotations()...)
	}
	return found
}

func placed(at diag.Location, warning *diag.Diagnostic) diag.List {
	warning.Location = at
	return diag.List{warning}
}

func lintBodyPath(root *Element) diag.List {
	at := root.Record.Location()
	places, warning := follow(root, root.BodyXPath, "body_xpath")
	switch {
	case warning != nil:
		return placed(at, warning)
	case !root.Schema.Envelope:
		return placed(at, diag.Warnf("lint-path", "body_xpath has no effect, because the schema is not an envelope").Hintf(`give schemaInfo is_envelope="yes"`))
	case places == nil:
		return nil
	}
	if last := places[len(places)-1]; last.attribute != nil || last.element != nil && last.element.Type.text != nil {
		return placed(at, diag.Warnf("lint-path", "body_xpath selects %s, which holds no elements", last.name().Local).
			Hintf("it must select the element around the messages"))
	}
	return nil
}

func lintPromotion(root *Element, p Promotion) diag.List {
	what := "the path of the property " + p.Name
	if p.Distinguished {
		what = "the path of a distinguished field"
	}
	places, warning := follow(root, p.XPath, what)
	if warning != nil {
		return placed(p.Location, warning)
	}
	if i := slices.IndexFunc(places, func(p place) bool { return p.repeats }); i >= 0 && !slices.ContainsFunc(pathSteps(p.XPath), hasFilter) {
		return placed(p.Location, diag.Warnf("lint-path", "%s goes through %s, which can repeat", what, places[i].name().Local).
			Hintf("a property has one value; pick an occurrence with [1], or debatch at %s", places[i].name().Local))
	}
	return nil
}

func hasFilter(step xpath.Step) bool { return step.Filter != nil }

// follow traces a path through the model. Both results are nil for a path too intricate to trace.
func follow(root *Element, path, what string) ([]place, *diag.Diagnostic) {
	if _, err := compilePath(path); err != nil {
		return nil, diag.Warnf("lint-path", "%s is not valid XPath: %s", what, diag.From(err)[0].Message)
	}
	if misfit := FindMisfit([]*Element{root}, "", path, nil); misfit != nil {
		return nil, diag.Warnf("lint-path", "%s fits no node of the schema: nothing matches its step %s", what, misfit.Step).Hintf("%s", misfit.Hint)
	}
	return trace(root, pathSteps(path)), nil
}

// The attributes that an XML schema's annotations can have. The editor leaves those of flat files behind when the standard is changed.
const (
	sharedSettings = "notes sequence_number rootTypeName "
	characterWords = "child_delimiter_type repeating_delimiter_type escape_char_type wrap_char_type pad_char_type "
	schemaSettings = "standard root_reference displayroot_reference is_envelope schema_type document_type schema_name standards_version version " +
		"specification_name codelist_database receipt codepage case culture count_positions_by_byte parser_optimization lookahead_depth " +
		"suppress_empty_nodes generate_empty_nodes allow_early_termination early_terminate_optional_fields allow_message_breakup_of_infix_root " +
		"compile_parse_tables default_child_delimiter default_repeating_delimiter default_escape_char default_wrap_char default_pad_char default_child_order "
	recordSettings = "body_xpath structure child_delimiter child_order repeating_delimiter escape_char tag_name tag_offset " +
		"preserve_delimiter_for_empty_data suppress_trailing_delimiters max_seq_number "
	fieldSettings = "propertyGuid isSensitive propSchFieldBase codelist justification pos_length pos_offset pad_char wrap_char min_length_with_pad datetime_format "
)

func (s *Schema) lintAnnotations() (found diag.List) {
	reported := map[string]bool{}
	check := func(a *Annotation, settings string) {
		if a == nil {
			return
		}
		settings += sharedSettings + characterWords
		for _, attribute := range a.Attrs {
			name := attribute.Name
			if hasWord(settings, name) || reported[name] {
				continue
			}
			reported[name] = true
			warning := diag.Warnf("lint-annotation", "BizTalk's %s has no setting named %s, so it has no effect", a.Node.Name().Local, name)
			suggest(warning, name, strings.Fields(settings))
			found = append(found, placed(a.Location(), warning)...)
		}
	}
	check(s.Info, schemaSettings)
	for e := range reachable(s.Globals...) {
		check(e.Record, recordSettings)
		check(e.Field, fieldSettings)
		for _, a := range e.Type.Attributes {
			check(a.Field, fieldSettings)
		}
	}
	return found
}
