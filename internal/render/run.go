package render

import "settle.example/settle"

// NewRun returns the record of a run whose result has none of its own. Options may be nil.
func NewRun(options any, inputs ...settle.Input) settle.Run[any] {
	return settle.Run[any]{Version: settle.Version(), Options: options, Inputs: inputs}
}
