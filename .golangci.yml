version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - revive
  settings:
    errcheck:
      # Diagnostics and reports are printed to a terminal, where a failed write has nowhere to be reported.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        # These return the diagnostic that they were called on, for chaining.
        - (*github.com/debatch/debatch/engine/internal/diag.Diagnostic).Acceptable
        - (*github.com/debatch/debatch/engine/internal/diag.Diagnostic).At
        - (*github.com/debatch/debatch/engine/internal/diag.Diagnostic).Hintf
        - (*github.com/debatch/debatch/engine/internal/diag.Diagnostic).In
        - (*github.com/debatch/debatch/engine/internal/diag.Diagnostic).NoteAt
        - (*github.com/debatch/debatch/engine/internal/diag.Diagnostic).Notef
        - (*github.com/debatch/debatch/engine/internal/diag.Diagnostic).Restatef
        - (*github.com/debatch/debatch/engine/internal/diag.Diagnostic).WithFix

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
