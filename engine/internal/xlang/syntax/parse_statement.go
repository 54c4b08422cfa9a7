package syntax

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/hoststack"
)

// maxDepth bounds the height of a tree, and so the recursion of all that walks it.
const maxDepth = 200

// descend counts one more level, and returns what undoes that.
func (p *parser) descend() (ascend func()) {
	p.depth++
	if p.depth > maxDepth {
		panic(diag.Errorf("orchestration-invalid", "shapes nest more than the limit of %d deep", maxDepth).At(p.next().Span))
	}
	hoststack.Descend(p.depth)
	return func() { p.depth-- }
}

func (p *parser) block() (block Block) {
	p.expect("{")
	for {
		block = append(block, p.omissions()...)
		if p.take("}") {
			return block
		}
		if p.take(";") {
			continue
		}
		shape := p.shape()
		block = append(block, p.omissions()...)
		// An empty shape leaves its position behind, with no statement.
		if !p.at("}", ";") {
			block = append(block, p.statement(shape))
		}
	}
}

// omissions returns a statement for the first #error line before the next word, if there is any.
func (p *parser) omissions() (block Block) {
	for len(p.errors) > 0 && p.errors[0].Span.Start < p.next().Span.Start {
		if line := p.errors[0]; line.Span.Start >= p.read && block == nil {
			block = Block{&Omission{Shape: Shape{Span: line.Span}, Reason: line.Text}}
		}
		p.errors = p.errors[1:]
	}
	return block
}

// body reads a block or, as people write inside an Expression shape, one statement without braces.
func (p *parser) body() Block {
	if p.at("{") {
		return p.block()
	}
	if p.take(";") {
		return nil
	}
	return Block{p.statement(p.shape())}
}

func (p *parser) statement(shape Shape) Statement {
	defer p.descend()()
	switch {
	case p.at("{"):
		return &Group{Shape: shape, Body: p.block()}
	case p.take("construct"):
		return &Construct{Shape: shape, Messages: p.names(), Body: p.block()}
	case p.take("if"):
		return p.decision(shape)
	case p.take("while"):
		return &While{Shape: shape, Condition: p.parenthesised(), Body: p.body()}
	case p.take("parallel"):
		parallel := &Parallel{Shape: shape}
		p.inBraces(func() { parallel.Tasks = append(parallel.Tasks, p.task()) })
		return parallel
	case p.take("listen"):
		listen := &Listen{Shape: shape}
		p.inBraces(func() { listen.Branches = append(listen.Branches, p.listenBranch()) })
		return listen
	case p.take("scope"):
		scope := &Scope{Shape: shape}
		p.scopeKind(scope)
		if !p.at("{", "timeout") {
			scope.Name = p.identifier()
		}
		p.scopeContent(scope)
		return scope
	}
	simple := p.simpleStatement(shape)
	p.expect(";")
	return simple
}

// simpleStatement reads one that a semicolon ends.
func (p *parser) simpleStatement(shape Shape) Statement {
	switch {
	case p.at("activate", "receive"):
		return p.receive(shape)
	case p.take("send"):
		return &Send{Shape: shape, Exchange: p.exchange()}
	case p.take("transform"):
		transform := &Transform{Shape: shape, Targets: listOf(p, "(", ")", p.name)}
		p.expect("=")
		transform.Map = p.name()
		transform.Sources = listOf(p, "(", ")", p.name)
		return transform
	case p.at("call", "exec"):
		invoke := &Invoke{Shape: shape, Starts: p.at("exec")}
		p.advance()
		invoke.Service = p.name()
		invoke.Arguments = listOf(p, "(", ")", func() Argument { return Argument{Passing: p.passing(), Value: p.code(",", ")")} })
		return invoke
	case p.take("compensate"):
		compensate := &Compensate{Shape: shape, Transaction: p.name()}
		p.code(";") // an empty list of arguments
		return compensate
	case p.take("delay"):
		return &Delay{Shape: shape, Time: p.code(";")}
	case p.take("throw"):
		return &Throw{Shape: shape, Exception: p.code(";")}
	case p.take("terminate"):
		return &Terminate{Shape: shape, Reason: p.code(";")}
	case p.take("suspend"):
		return &Suspend{Shape: shape, Reason: p.code(";")}
	}
	code := p.code(";")
	shape.Span = code.Span
	return &Expression{Shape: shape, Code: code}
}

func (p *parser) decision(shape Shape) *If {
	rule := &If{Shape: shape, Condition: p.parenthesised(), Then: p.body()}
	if p.take("else") {
		rule.Else = p.body()
	}
	return rule
}

func (p *parser) task() Branch {
	shape := p.shape()
	p.expect("task")
	return Branch{Shape: shape, Body: p.block()}
}

func (p *parser) listenBranch() Branch {
	branch := Branch{Shape: p.shape()}
	if p.take("timeout") {
		branch.Event = &Delay{Shape: branch.Shape, Time: p.code("{")}
	} else {
		p.expect("until")
		branch.Event = p.receive(branch.Shape)
	}
	branch.Body = p.block()
	return branch
}

func (p *parser) receive(shape Shape) *Receive {
	receive := &Receive{Shape: shape, Activates: p.take("activate")}
	if receive.Activates && p.at("(") {
		receive.Filter = p.parenthesised()
	}
	p.expect("receive")
	receive.Exchange = p.exchange()
	return receive
}

func (p *parser) exchange() (e Exchange) {
	p.expect("(")
	e.Port = p.identifier()
	if p.take("[") {
		e.PortType = p.name()
		p.expect("]")
	}
	p.expect(".")
	e.Operation = p.identifier()
	if p.take(".") {
		e.Fault = p.identifier()
	}
	p.expect(",")
	e.Message = p.name()
	for p.take(",") {
		if p.take("initialize") {
			e.Initializes = append(e.Initializes, p.name())
		} else {
			e.Follows = append(e.Follows, p.name())
		}
	}
	p.expect(")")
	return e
}
