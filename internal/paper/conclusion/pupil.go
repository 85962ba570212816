package conclusion

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"settle.example/settle/learn"
	"settle.example/settle/model"
)

// doubt is the share of each learned distribution that is spread evenly, so that its logs are finite.
const doubt = 0.01

// A pupil is a trained network: four pools of letter units and then the word units, and which of those wins each lesson.
type pupil struct {
	layers  []learn.Layer
	winners []int
}

// variable splits the name of a unit, "variable=state".
func variable(unit string) (name, state string) {
	name, state, _ = strings.Cut(unit, "=")
	return name, state
}

// model wires the pupil as the word network, whose weights are the logs of its probabilities.
// A word unit's prior is its share of the wins.
func (p pupil) model() (*model.Model, error) {
	b := model.NewBuilder("pupil")
	declare := func(units []string) (name string) {
		states := make([]string, len(units))
		for i, unit := range units {
			name, states[i] = variable(unit)
		}
		b.Variable(name, states...)
		return name
	}
	for _, l := range p.layers {
		above, _ := variable(l.To[0])
		size := len(l.From) / strokes
		if above == p.top() {
			size = len(l.From) / wordLength
		}
		for first := 0; first < len(l.From); first += size {
			var rows []float64
			for _, weights := range l.Weights {
				for _, w := range weights[first:][:size] {
					rows = append(rows, (1-doubt)*w+doubt/float64(size))
				}
			}
			b.Table(declare(l.From[first:][:size]), []string{above}, rows...)
		}
	}
	units := p.layers[wordLength].To
	prior := slices.Repeat([]float64{doubt / float64(len(units))}, len(units))
	for _, unit := range p.winners {
		prior[unit] += (1 - doubt) / float64(len(p.winners))
	}
	b.Table(declare(units), nil, prior...)
	return b.Build()
}

func (p pupil) top() string {
	name, _ := variable(p.layers[wordLength].To[0])
	return name
}

// meanings returns, for each word unit, the share of its wins that each word has.
func (p pupil) meanings() [][]float64 {
	all := make([][]float64, len(p.layers[wordLength].To))
	for unit := range all {
		all[unit] = slices.Repeat([]float64{1e-9}, lexiconSize) // A unit that never wins means any word.
	}
	for i, unit := range p.winners {
		all[unit][i%lexiconSize]++
	}
	for _, meaning := range all {
		floats.Scale(1/floats.Sum(meaning), meaning)
	}
	return all
}

// teach applies Eq 31 with the winners arranged: the units of the word shown, and of its letters.
// The library's rule always chooses its own winners, so it is written out here.
func (s *school) teach() (p pupil) {
	const rate, alphabet = 0.02, 26
	units := func(name string, count int) (all []string) {
		for i := range count {
			all = append(all, fmt.Sprint(name, "=", i))
		}
		return all
	}
	add := func(from, to []string, states int) {
		l := learn.Layer{From: from, To: to}
		for range to {
			l.Weights = append(l.Weights, slices.Repeat([]float64{1 / float64(states)}, len(from)))
		}
		p.layers = append(p.layers, l)
	}
	var letters []string
	for position := range wordLength {
		var features []string
		for stroke := range strokes {
			features = append(features, units(input(position*strokes+stroke), 2)...)
		}
		pool := units(fmt.Sprint("letter", position), alphabet)
		add(features, pool, 2)
		letters = append(letters, pool...)
	}
	add(letters, units("word", lexiconSize), alphabet)

	for trial := range epochs * lessonCount {
		row, w := s.lessons[trial%lessonCount], trial%lexiconSize
		// w += rate (a - w): every weight decays, and those from active inputs gain.
		fromLetters := p.layers[wordLength].Weights[w]
		floats.Scale(1-rate, fromLetters)
		for position := range wordLength {
			letter := int(s.words[w][position] - 'A')
			fromLetters[position*alphabet+letter] += rate
			fromFeatures := p.layers[position].Weights[letter]
			floats.Scale(1-rate, fromFeatures)
			for stroke, value := range row[position*strokes:][:strokes] {
				fromFeatures[2*stroke+int(value)] += rate
			}
		}
		if trial < lessonCount {
			p.winners = append(p.winners, w)
		}
	}
	return p
}
