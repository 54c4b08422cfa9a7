package flatfile

import "github.com/debatch/debatch/engine/internal/diag"

// These give a diagnostic a hint and a fix that several causes share.

func (l *Layout) offerWrap(d *diag.Diagnostic, n *node) *diag.Diagnostic {
	d.Hintf(`the schema has no wrap character here, so quotation marks are plain data; set wrap_char_type="char" and wrap_char="&quot;" on %s`, n.label())
	if n.info == nil {
		return offer(d, l.element.Schema.Info, "wrap_char_type", "char", "default_wrap_char", `"`)
	}
	return offer(d, n.info, "wrap_char_type", "char", "wrap_char", `"`)
}

func (l *Layout) offerComplexity(d *diag.Diagnostic) *diag.Diagnostic {
	d.Hintf(`in speed mode an optional or repeating node takes whatever fits it; with parser_optimization="complexity" it leaves what later nodes need`)
	return offer(d, l.element.Schema.Info, "parser_optimization", "complexity")
}

func (l *Layout) offerBreakup(d *diag.Diagnostic) *diag.Diagnostic {
	d.Hintf(`BizTalk cuts a file into several messages at an infix root only with allow_message_breakup_of_infix_root="true"`)
	return offer(d, l.element.Schema.Info, "allow_message_breakup_of_infix_root", "true")
}

func (l *Layout) offerCounting(d *diag.Diagnostic) *diag.Diagnostic {
	if l.byByte {
		d.Hintf(`the line holds a character of several bytes, and its sender counted characters, but the schema counts bytes; set count_positions_by_byte="false", or have the file sent in a single-byte code page`)
		return offer(d, l.element.Schema.Info, "count_positions_by_byte", "false")
	}
	d.Hintf(`the line holds a character of several bytes, and its sender counted bytes, but the schema counts characters; set count_positions_by_byte="true"`)
	return offer(d, l.element.Schema.Info, "count_positions_by_byte", "true")
}
