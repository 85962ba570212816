package bayes

import (
	"math/rand/v2"
	"slices"

	"settle.example/settle/internal/word/script"
)

// WorldOf returns what a *word.Reader believes, under word.Options, about the strings
// of one length, and the options' exposure. Package word sets it, and so need not
// export its insides to package audit.
var WorldOf func(reader, options any, length int) (w *World, exposure float64, err error)

// Chances returns the prior of each of States.
func (w *World) Chances() []float64 {
	total := 0.0
	for _, frequency := range w.Frequencies {
		total += frequency
	}
	priors := make([]float64, w.words(), w.words()+1)
	for i := range priors {
		priors[i] = (1 - w.Nonwords) * w.Frequencies[i] / total
	}
	if w.Nonwords > 0 {
		priors = append(priors, w.Nonwords)
	}
	return priors
}

// Tell tells the story from one of States onwards. It returns the letters that were
// written, and their features, each of which is seen with the chance exposure.
func (w *World) Tell(random *rand.Rand, state int, exposure float64) (letters []int, d script.Display) {
	font := random.IntN(len(w.Fonts))
	if state < w.words() && w.WordFonts != nil && w.WordFonts[state] >= 0 {
		font = int(w.WordFonts[state])
	}
	noise, size := make([]float64, w.Length), len(w.alphabet())
	for position := range w.Length {
		letter := random.IntN(size)
		if state < w.words() {
			letter = int(w.Letters[position][state])
			if size > 1 && random.Float64() >= w.LetterAccuracy {
				letter = (letter + 1 + random.IntN(size-1)) % size
			}
		}
		letters, d = append(letters, letter), append(d, w.Fonts[font].Glyphs[letter])
		noise[position] = 1 - w.FeatureAccuracy[position]
	}
	return letters, d.Degraded(random, noise, exposure)
}

// Lottery draws indices in proportion to weights. It holds their running sums.
type Lottery []float64

// NewLottery returns the lottery of weights, which it overwrites.
func NewLottery(weights []float64) Lottery {
	for i := 1; i < len(weights); i++ {
		weights[i] += weights[i-1]
	}
	return weights
}

// Draw returns an index whose weight is above 0, if there is one.
func (l Lottery) Draw(random *rand.Rand) int {
	i, _ := slices.BinarySearch(l, (1-random.Float64())*l[len(l)-1])
	return i
}
