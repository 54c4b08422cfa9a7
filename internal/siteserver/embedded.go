//go:build playground

package siteserver

import _ "embed" // for the directive below

// embedded is the generated site as a zip. `make site` writes it.
//
//go:embed site.zip
var embedded string
