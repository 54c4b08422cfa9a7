// Package author helps to write artefacts: it drafts schemas, generates samples, and exports and describes maps.
package author

import "github.com/debatch/debatch/engine/workspace"

// ConfigSchema returns the JSON Schema of debatch.yaml.
func ConfigSchema() ([]byte, error) { return workspace.JSONSchema() }
