package roles

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/inventory"
	"github.com/debatch/debatch/engine/workspace"
)

// These bound the trials on a whole source tree, and the inputs that they give.
const (
	maxTrialsPerPort  = 16
	maxInputsPerPort  = 5
	maxPairingTrials  = 600
	maxPairedFileSize = 8 << 20
)

// pairing finds the inputs and replies of an application among its data files, by running it on them.
//
//  1. Each receive location is given the likeliest files, one run for each. It keeps those that get furthest.
//  2. A location that has kept none is tried again after the inputs so far, since it may feed a running instance.
//  3. Each two-way send port that a run then finds unanswered is answered with the file that gets furthest.
type pairing struct {
	*solution
	// files are those that may be inputs or replies. given is the one that must be an input, or "".
	files []dataFile
	given string

	inputs []workspace.Arrival
	// best has the furthest that each file has got as an input.
	best map[string]attempt
}

// attempt is a file at a receive location, and how it did.
type attempt struct {
	workspace.Arrival
	progress
}

func newPairing(a *solution, given string) *pairing {
	p := &pairing{solution: a, given: given, best: map[string]attempt{}}
	for _, name := range a.filled(Data) {
		if a.isSource(name) || a.reasons[name] != "" {
			continue
		}
		file := a.examine(name)
		if name != given && a.mayHoldSecrets(file) {
			a.reasons[name] = "it may hold a password or a connection string, and no schema is for it"
			continue
		}
		if name == given || !file.isToolFile() && !file.isBinary && !looksLikeProse(name) && file.size <= maxPairedFileSize {
			p.files = append(p.files, file)
		}
	}
	return p
}

var secretWords = regexp.MustCompile(`(?i)password|pwd\s*=|connection\s*string|secret|accesskey|apikey`)

// mayHoldSecrets keeps the settings of a deployment out of the trials. A port that takes any bytes would take those too.
func (a *solution) mayHoldSecrets(file dataFile) bool {
	return len(a.describing(file)) == 0 && file.size <= maxPairedFileSize && secretWords.MatchString(textOf(a.start(file.path, file.size)))
}

func (p *pairing) pairInputs() {
	var idle []*inventory.Interface
	for _, entrance := range p.entrances {
		if !p.feed(entrance, nil) {
			idle = append(idle, entrance)
		}
	}
	for _, entrance := range idle {
		if len(p.inputs) > 0 {
			p.feed(entrance, slices.Clone(p.inputs))
		}
	}
	if p.sizes[p.given] > 0 && !p.isInput(p.given) {
		// Its run shows the user what is wrong with it.
		arrival := workspace.Arrival{Port: cmp.Or(p.best[p.given].Port, p.entrances[0].Start.Name), File: p.given}
		p.inputs = slices.Insert(p.inputs, 0, arrival)
	}
}

func (p *pairing) isInput(name string) bool {
	return slices.ContainsFunc(p.inputs, func(input workspace.Arrival) bool { return input.File == name })
}

// feed tries files at a receive location, each after some earlier inputs, and keeps the best. It reports whether it kept any.
func (p *pairing) feed(entrance *inventory.Interface, earlier []workspace.Arrival) bool {
	var attempts []attempt
	for _, file := range p.likeliestFor(entrance.Start.Name, entrance.Types, entrance.Start.Address) {
		tried := attempt{Arrival: workspace.Arrival{Port: entrance.Start.Name, File: file.path}}
		tried.progress = p.run(append(slices.Clone(earlier), tried.Arrival), len(earlier))
		if known, isKnown := p.best[file.path]; !isKnown || tried.compare(known.progress) > 0 {
			p.best[file.path] = tried
		}
		if tried.reach >= taken || tried.reach == heldUp && p.isMeantFor(file, entrance) {
			attempts = append(attempts, tried)
		}
	}
	if len(attempts) == 0 {
		return false
	}
	slices.SortStableFunc(attempts, func(a, b attempt) int { return b.compare(a.progress) })
	first := attempts[0]
	kept := []workspace.Arrival{first.Arrival}
	for _, other := range attempts[1:] {
		// Where any file would do as well, one is enough.
		isAsGood := other.reach == first.reach && other.hasType && !looksLikeOutput(other.File)
		if isAsGood && len(kept) < maxInputsPerPort && !p.isInput(other.File) {
			kept = append(kept, other.Arrival)
		}
	}
	slices.SortFunc(kept, func(a, b workspace.Arrival) int { return strings.Compare(a.File, b.File) })
	p.inputs = append(p.inputs, kept...)
	return true
}

// isMeantFor reports whether a file could be for an entrance whose pipeline cannot run yet, and so cannot tell.
func (p *pairing) isMeantFor(file dataFile, entrance *inventory.Interface) bool {
	if file.root != nil {
		return !entrance.ReadsFlatFiles && (slices.Contains(entrance.Types, file.root.MessageType()) || entrance.Types == nil && len(p.describing(file)) > 0)
	}
	return looksLikeFlatFile(file.path) && !looksLikeOutput(file.path)
}

// likeliestFor returns the files that are worth a trial at a port, which is for some types and has an address.
func (p *pairing) likeliestFor(port string, types []string, address string) []dataFile {
	portWords := wordsOf(port)
	extension := extensionOfMask(address)
	odds := map[string]int{}
	for _, file := range p.files {
		add := func(weight int, holds bool) {
			if holds {
				odds[file.path] += weight
			}
		}
		add(64, file.path == p.given)
		add(32, file.root != nil && slices.Contains(types, file.root.MessageType()))
		add(16, len(p.describing(file)) > 0 || !file.isXML && looksLikeFlatFile(file.path))
		add(8, !looksLikeOutput(file.path))
		add(4, extension != "" && hints(file.path, extension))
		add(2, !p.isInput(file.path))
		add(1, slices.ContainsFunc(wordsOf(file.path), func(word string) bool { return len(word) > 3 && slices.Contains(portWords, word) }))
	}
	sorted := slices.Clone(p.files)
	slices.SortStableFunc(sorted, func(a, b dataFile) int { return odds[b.path] - odds[a.path] })
	// The budget is shared out, so that the last ports of a large application are tried too.
	share := min(maxTrialsPerPort, max(maxPairingTrials/len(p.entrances), 2))
	return sorted[:min(len(sorted), share)]
}

// extensionOfMask returns the extension that an address such as C:\In\*.txt asks for, or "".
func extensionOfMask(address string) string {
	dot := strings.LastIndexByte(address, '.')
	if !strings.Contains(address, "*") || dot < 0 || strings.ContainsAny(address[dot:], `*?\/`) {
		return ""
	}
	return strings.ToLower(address[dot:])
}

// pairReplies answers the two-way ports that the inputs reach. It returns the first error of a run that has them all, or "".
func (p *pairing) pairReplies() (problem string) {
	config := p.plan.Config()
	config.Replies = map[string]workspace.Names{}
	isTried := map[string]bool{}
	for {
		// Each reply may let the application go on to another request.
		whole := p.run(p.inputs, 0)
		next := slices.IndexFunc(whole.unanswered, func(port string) bool { return !isTried[port] })
		if next >= 0 {
			isTried[whole.unanswered[next]] = true
			p.answer(whole.unanswered[next])
			continue
		}
		if whole.failure == nil {
			return ""
		}
		return headline(whole.failure)
	}
}

// answer gives a port the first file that leads to no error. A reply is made up of nothing else, so an input cannot be
// one, and where any XML would do, the file's name must say that it is a reply.
func (p *pairing) answer(port string) {
	replies := p.plan.Config().Replies
	for _, file := range p.likeliestFor(port+" response reply", nil, "") {
		if p.isInput(file.path) {
			continue
		}
		replies[port] = workspace.Names{file.path}
		tried := p.run(p.inputs, 0)
		rootName := ""
		if file.root != nil {
			rootName = file.root.Local
		}
		isNamedSo := hints(file.path+" "+rootName, "response", "reply", "answer", "result", "resp.", "ack")
		if isNamedSo && tried.reach >= waylaid && tried.answered[port] {
			return
		}
	}
	delete(replies, port)
}

func (p *pairing) reason(name string) string {
	tried, wasTried := p.best[name]
	switch {
	case p.examine(name).isToolFile():
		return "it belongs to BizTalk's or Visual Studio's tools"
	case p.sizes[name] > maxPairedFileSize:
		return "it is too large to try at each port"
	case !wasTried:
		return "it is not among the likely inputs of any port"
	case tried.failure != nil:
		return "it fails at " + tried.Port + ": " + headline(tried.failure)
	}
	return tried.Port + " takes it too, but another file got as far or further"
}
