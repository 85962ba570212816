package word

import (
	"settle.example/settle/internal/word/bayes"
)

func init() {
	bayes.WorldOf = func(reader, options any, length int) (*bayes.World, float64, error) {
		r := reader.(*Reader)
		t := &trial{knowledge: &r.knowledge}
		var err error
		if t.vocabulary, err = r.script.Vocabulary(length); err != nil {
			return nil, 0, err
		}
		if t.Options, err = options.(Options).resolved(length, len(r.script.Fonts)); err != nil {
			return nil, 0, err
		}
		return t.world(), t.Exposure, nil
	}
}
