package script

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"settle.example/settle/table"
)

func TestBracesSpellAnyFeatures(t *testing.T) {
	for _, c := range []struct{ font, word, stimulus string }{
		{"symbol,top,\"high, front\",{tense}\nk,1,0,0\n{,0,1,0\n},0,0,1\n?,1,1,0\n", "k{?", "k{?[k}]"},
		{"symbol,features\ntS,stop palatal\n{,vowel\n@,vowel mid\n", "tS {", "tS { [@ tS] _"},
	} {
		rows, err := table.Read(t.Context(), strings.NewReader(c.font), "sampa.csv", table.Options{})
		font := must(TableFont(must(rows, err)))
		s := must(New(must(NewLexicon("words", []string{c.word}, nil)), []*Font{font}, false))
		outline := must(s.Outline(c.stimulus))
		if len(outline.Places) != 4 {
			t.Fatalf("%s has the places %v", c.stimulus, outline.Places)
		}
		random := rand.New(rand.NewPCG(1, 2))
		for range 50 {
			var texts, want []string
			for _, place := range outline.Places {
				var changes []string
				values := ""
				for _, feature := range font.Features {
					value := random.IntN(3)
					changes, values = append(changes, "-+?"[value:value+1]+feature.Name), values+"01?"[value:value+1]
				}
				texts, want = append(texts, place.Text+"{"+strings.Join(changes, " ")+"}"), append(want, values)
			}
			stimulus := strings.Join(texts, outline.Separator)
			if got, err := s.Parse(stimulus); err != nil || !slices.Equal(got.Text(), want) {
				t.Fatalf("%s shows %v, want %v: %v", stimulus, got.Text(), want, err)
			}
		}
	}
}

func TestOutlineKeepsFontsAndDropsChanges(t *testing.T) {
	capitals, _ := BuiltinFont(DefaultFont)
	small, _ := BuiltinFont("lowercase")
	o := must(must(New(nil, []*Font{capitals, small}, false)).Outline("L{+top @rumelhart-siple} ?@lowercase"))
	want := []Place{{"L", DefaultFont, "11000100000000", "11100100000000"}, {"?", "", "??????????????", "??????????????"}}
	if !slices.Equal(o.Places, want) || o.Font != "lowercase" || o.Separator != "" {
		t.Errorf("got %+v", o)
	}
}
