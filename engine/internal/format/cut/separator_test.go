package cut

import (
	"regexp"
	"testing"
)

func TestASeparatorMatchesTheLinesThatItsPatternDoes(t *testing.T) {
	for _, pattern := range []string{`^-+$`, `^END`, `END$`, `-`, `^END|STOP`, `(?i)^end`, `^(END|STOP)$`, `^E?ND`, `^`} {
		compiled := regexp.MustCompile(pattern)
		for _, line := range []string{"---", "a-", "END", "end", "THE END", "STOP", "A STOP", "ND", "row"} {
			cut, err := Separator(compiled).Cut("1\n"+line+"\n2", true)
			if isCut := cut.Skip > 0; err != nil || isCut != compiled.MatchString(line) {
				t.Errorf("%s on %q gives %+v, %v", pattern, line, cut, err)
			}
		}
	}
}
