package rule

import (
	"bytes"
	"encoding/json"
)

// Decode reads a rule's part of a saved file into a struct, and refuses keys that it lacks.
func Decode(saved []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(saved))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}
