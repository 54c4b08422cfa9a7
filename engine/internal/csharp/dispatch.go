package csharp

// input is an operand laid out for the loop that pushes arguments.
type input struct {
	eval  evaluator // nil for a local variable or a constant
	slot  int       // of a local variable, or -1
	value value
}

// output copies a ref or out argument back, from the arguments that start at base.
type output = func(in *Instance, base int)

func inputsOf(operands []operand) []input {
	inputs := make([]input, len(operands))
	for i, o := range operands {
		switch {
		case o.constant:
			inputs[i] = input{slot: -1, value: o.value}
		case o.local != nil:
			inputs[i] = input{slot: o.local.slot}
		default:
			inputs[i] = input{slot: -1, eval: o.eval}
		}
	}
	return inputs
}

// pushAll evaluates inputs onto the stack, and returns where they start.
func (in *Instance) pushAll(inputs []input) (base int) {
	base = in.top
	if base+len(inputs) > len(in.stack) {
		in.grow(len(inputs))
	}
	for i := range inputs {
		next := &inputs[i]
		v := next.value
		if next.slot >= 0 {
			v = in.stack[in.base+next.slot]
		} else if next.eval != nil {
			v = next.eval(in)
		}
		in.stack[base+i] = v
		in.top = base + i + 1
	}
	return base
}

// methodCall returns the closure that calls a method of the script. The arguments that it pushes become the first
// variables of the method's frame.
func methodCall(m *Method, inputs []input, outputs []output, here, frames int) evaluator {
	if outputs == nil {
		return func(in *Instance) value {
			base := in.pushAll(inputs)
			in.site = here
			result := in.invoke(m, base, frames)
			in.top = base
			return result
		}
	}
	return func(in *Instance) value {
		caller := in.base
		base := in.pushAll(inputs)
		in.site = here
		defer in.copyBack(outputs, caller, base)
		return in.invoke(m, base, frames)
	}
}

// copyBack ends a call with ref or out arguments. It is deferred, since what the method has stored counts even if it then throws.
func (in *Instance) copyBack(outputs []output, caller, base int) {
	if in.fatal != nil {
		return
	}
	in.base = caller
	for _, output := range outputs {
		output(in, base)
	}
	in.top = base
}

// nativeCall returns the closure that calls a member of the library. The member gets its arguments as a slice of the
// stack.
func nativeCall(f *callable, inputs []input, outputs []output, here int, needsTarget bool) evaluator {
	run := f.run
	makesObject := f.result.kind <= structKind && f.result != tString && f.result != tBool
	// A member is taken to read all of its strings, but for those that loops use to walk along one.
	readsText := !f.property && f.owner != tChar && (f.owner != tString || !hasWord(" this Substring IndexOf IndexOfAny IsNullOrEmpty ", f.name))
	return func(in *Instance) value {
		base := in.pushAll(inputs)
		args := in.stack[base:in.top]
		in.site = here
		if needsTarget && args[0].null() {
			panic(in.nullReference())
		}
		if readsText {
			for _, arg := range args {
				if arg.n > bytesPerStep && arg.isString() {
					in.spend(arg.int() / 3)
				}
			}
		}
		result := run(in, args)
		if makesObject {
			in.adopt(result.object(), f.result)
		}
		for _, copyBack := range outputs {
			copyBack(in, base)
		}
		in.top = base
		return result
	}
}

// adopt gives a new object its type, and counts its memory.
func (in *Instance) adopt(o *object, t *typ) {
	if o != nil && o.t == nil {
		o.t = t
		in.allocate(objectSize + len(o.items)*valueSize)
	}
}
