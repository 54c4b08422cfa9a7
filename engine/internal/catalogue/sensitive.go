package catalogue

// HasSensitive reports whether any property schema of the source marks a property as sensitive.
func (c *Catalogue) HasSensitive() bool {
	for _, declared := range c.properties() {
		if declared.Sensitive {
			return true
		}
	}
	return false
}
