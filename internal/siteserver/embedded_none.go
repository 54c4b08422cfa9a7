//go:build !playground

package siteserver

// embedded is empty without the playground tag, so that the command line builds with no Node.js.
var embedded string
