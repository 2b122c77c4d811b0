package catalog

import "github.com/boardbench/boardbench/engines"

func autoSpec[C, R any](newEngine func() engines.Engine[C, R]) engines.Spec[C, R] {
	const idea = "The fastest engine that accepts the case on this CPU"
	return engines.Spec[C, R]{Name: "auto", Idea: idea, New: newEngine}
}

// newIfUsable returns an instance, or nil if the engine cannot run here.
func newIfUsable[C, R any](spec engines.Spec[C, R]) engines.Engine[C, R] {
	if spec.Usable() != nil {
		return nil
	}
	return spec.New()
}
