package script

// Letters returns the symbols of a string, spelled as the lexicon's words are.
func (s *Script) Letters(text string) (letters []int32, _ error) {
	for _, piece := range s.split(nil, s.canonical(text)) {
		var ok bool
		if letters, ok = s.find(letters, piece); !ok {
			return nil, s.noSymbol(piece)
		}
	}
	return letters, nil
}
