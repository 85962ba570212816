package main

import (
	"bytes"
	"encoding/csv"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"settle.example/settle/internal/cli"
)

var tableSamples = map[string]string{
	"cases":   "smoke,xray,dysp,age\nyes,yes,,41.5\nno,,yes,63.25\nno,no,no,50\nyes,no,yes,30\n",
	"items":   "stimulus,position,target,foil,letter-accuracy\nWOR[KR],4,K,D,0.9\nFOR?,1,F,W,0.85\nWEAK,2,E,O,0.95\n",
	"lexicon": "word,frequency\nwork,120.5\nword,80\nfork,35.25\nweak,90\nwear,75\n",
	"font":    "symbol,round,tall,open\nA,1,0,0\nB,0,1,0\nC,1,1,1\nD,0,0,1\n",
	"abcd":    "word,count\nab,3\ncd,5\nad,9\n",
	"fruit":   "colour,size,seeds,ripe\nred,1.5,1,yes\ngreen,2.25,0,no\nred,3.5,1,yes\ngreen,12.5,0,no\ngreen,0.75,1,\nred,2.5,0,yes\n",
	"unripe":  "colour,size,seeds,ripe\nred,1.5,1,\ngreen,2.25,0,no\ngreen,3.5,1,\n",
	"cues":    "face,voice,da,trials\nopen,1,2,20\nshut,1,9,20\nopen,2,11,20\nshut,2,18,20\n",
	"pairs":   "item,assam,green,mint\nassam,0,7,9\ngreen,3,0,6\nmint,1,4,0\n",
	"beliefs": "xray,smoke,lung,n\nyes,yes,yes,14\nyes,yes,no,6\nyes,no,yes,3\nyes,no,no,17\n",
	"reports": "response,stimulus,n\nwork,WOR?,12\nword,WOR?,7\nwork,WORK,15\nfork,WORK,1\n",
}

// tableCommands has every command that reads a table, which @ stands for. Where the
// table's own columns pass through, the result starts at the column called from.
var tableCommands = []struct{ sample, line, from string }{
	{"cases", "infer asia --cases @ -q lung --method exact", "lung=yes"},
	{"cases", "best asia --cases @ -q lung", "best_lung"},
	{"items", "read --cases @ --lexicon lexicon.csv --method exact", "response"},
	{"lexicon", "read WOR? --lexicon @ --method exact", ""},
	{"font", "read A? --font @ --lexicon abcd.csv --method exact", ""},
	{"fruit", "learn bayes @ --outputs ripe -o learned.json && predict learned.json unripe.csv --policy mean", "ripe=no"},
	{"fruit", "learn backprop @ --outputs size --epochs 2 -o learned.json", ""},
	{"cases", "learn tables @ --from asia --epochs 2 -o learned.bif && infer learned.bif --method exact", ""},
	{"fruit", "score fruit.json @", ""},
	{"unripe", "predict fruit.json @ --policy mean", "ripe=no"},
	{"cues", "fit @ --factors voice,face --response da --trials trials --model saturated", "value"},
	{"pairs", "fit @ --pairs --model saturated", "value"},
	{"beliefs", "fit @ --world asia --response lung --count n", "value"},
	{"reports", "fit @ --words --lexicon lexicon.csv --count n", "value"},
	{"lexicon", "audit read --lexicon @ --exposure 0.5 --trials 4", ""},
}

// TestTablesAsPeopleSaveThem demands the clean file's result of every variant. One that is
// ambiguous must instead be refused with the name of a flag, which then gives that result.
func TestTablesAsPeopleSaveThem(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range tableSamples {
		saveText(t, name+".csv", "\ufeff"+text) // The mark exempts them from a variant's --encoding.
	}
	if _, messages, ok := inProcess("learn bayes fruit.csv --outputs ripe -o fruit.json", ""); !ok {
		t.Fatal(messages)
	}
	for _, c := range tableCommands {
		run := func(file, flags string) (string, string, bool) {
			return inProcess(strings.Replace(c.line, "@", file+" "+flags, 1), c.from)
		}
		want, messages, ok := run(c.sample+".csv", "")
		if !ok || strings.Count(want, "\n") < 2 {
			t.Fatalf("%s: %s%s", c.line, want, messages)
		}
		for i, v := range tableVariants {
			rows, _ := csv.NewReader(strings.NewReader(tableSamples[c.sample])).ReadAll()
			saveText(t, "saved", v.save(rows))
			file := "saved"
			// Each command gets every third variant by standard input.
			if i%3 == 0 {
				file = "-"
			}
			attempt := func(flags string) (string, string, bool) {
				defer feed(t, "saved")()
				return run(file, flags)
			}
			got, messages, ok := attempt("")
			flags := v.flags
			if c.sample == "font" || c.sample == "lexicon" {
				flags = strings.Replace(flags, "--sheet", "--"+c.sample+"-sheet", 1)
			}
			if flag, _, _ := strings.Cut(flags, " "); flag != "" {
				if ok || !strings.Contains(messages, flag) {
					t.Errorf("%s, %s: no refusal that names %s: %s", c.line, v.name, flag, messages)
				}
				got, messages, ok = attempt(flags)
			}
			if !ok || got != want || !strings.Contains(messages, v.warning) {
				t.Errorf("%s, %s: got\n%s%s\nwant\n%s%s", c.line, v.name, got, messages, want, v.warning)
			}
		}
	}
}

func TestPredictKeepsWhatItDoesNotFill(t *testing.T) {
	t.Chdir(t.TempDir())
	saveText(t, "fruit.csv", tableSamples["fruit"])
	for asked, want := range map[string]string{
		"colour,size,seeds,ripe\nRED,1.50,1.0,\nred,2e0,01,yes\n": "RED,1.50,1.0,yes\nred,2e0,01,yes\n",
		"colour;size;seeds;ripe\nred;1,50;1;\n":                   "red,\"1,50\",1,yes\n",
		"colour;size;seeds;ripe;x\nred;1,500;1;;0,5\n":            "red,1.5,1,yes,\"0,5\"\n", // It would come back as 1500.
	} {
		saveText(t, "asked.csv", asked)
		got, messages, _ := inProcess("learn bayes fruit.csv --outputs ripe -o fruit.json && predict fruit.json asked.csv", "")
		if _, rows, _ := strings.Cut(got, "\n"); rows != want {
			t.Errorf("%q gave %q, want %q\n%s", asked, rows, want, messages)
		}
	}
}

// inProcess runs commands joined by &&, and returns the last one's CSV from a column on.
func inProcess(line, from string) (result, messages string, ok bool) {
	var stdout, stderr bytes.Buffer
	for command := range strings.SplitSeq(line, "&&") {
		stdout.Reset()
		if cli.Main(append(strings.Fields(command), "--seed=1", "--threads=1", "--format=csv"), &stdout, &stderr) != 0 {
			return "", stderr.String(), false
		}
	}
	if from == "" {
		return stdout.String(), stderr.String(), true
	}
	rows, err := csv.NewReader(&stdout).ReadAll()
	first := -1
	if err == nil && len(rows) > 0 {
		first = slices.IndexFunc(rows[0], func(name string) bool { return strings.EqualFold(name, from) })
	}
	if first < 0 {
		return "", "no column " + strconv.Quote(from), false
	}
	for _, row := range rows {
		result += strings.ToLower(strings.Join(row[first:], ",")) + "\n"
	}
	return result, stderr.String(), true
}

func saveText(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// feed makes a file standard input, until its result is called.
func feed(t *testing.T, name string) (restore func()) {
	t.Helper()
	file, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	was := os.Stdin
	os.Stdin = file
	return func() {
		os.Stdin = was
		_ = file.Close()
	}
}
