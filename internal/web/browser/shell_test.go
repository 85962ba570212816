package browser

import (
	"bytes"
	"strings"
	"testing"

	"settle.example/settle/internal/examples"
	"settle.example/settle/internal/web/api"
)

func TestWorkSurvivesABadUploadAndAReload(t *testing.T) {
	t.Chdir(t.TempDir())
	holmes, _ := examples.Text("holmes")
	p := open(t, "")
	p.upload("model", "my case.yaml", holmes)
	p.says("footer code", "settle infer 'my case.yaml'")
	p.set("seed", "7")
	p.says("footer code", "--seed 7")
	before := p.text("footer code")

	p.drop("bad.bif", []byte("variable A { type discrete [ 2 ] { a, b }; }\nprobability ( B ) { table 1; }"))
	p.says(".problem", "bad.bif, line 2")
	for _, step := range []func(){p.idle, p.reload} {
		step()
		if now := p.text("footer code"); now != before {
			t.Errorf("the command was %s, and is %s", before, now)
		}
		if shown, run := p.export("json"), p.command("--format", "json"); !bytes.Equal(shown, run) {
			t.Errorf("the page exports\n%s\nbut its command prints\n%s", shown, run)
		}
	}
	p.wait("footer .link:disabled")
}

func TestLinkHoldsStateAndSeed(t *testing.T) {
	p := open(t, `view=model&seed=5&work.evidence={"xray":"yes"}`)
	const want = "settle infer asia -e xray=yes --seed 5"
	if first, second := p.text("footer code"), p.viaLink().text("footer code"); first != want || second != want {
		t.Errorf("commands %q and %q, want %q", first, second, want)
	}
	for _, fragment := range []string{"view=nowhere", `view=model&work.evidence={"xr`, "view=model&work.evidence=3", "view=model&look.dark=true", "view=model&seed=-1"} {
		p.click(`[name="view-model"]`)
		eval[string](p, js("location.hash = %s", fragment))
		p.says(".problem", "The link cannot be opened")
		p.click(".problem button")
		if now := p.text("footer code"); now != want {
			t.Errorf("after %s, the command is %s", fragment, now)
		}
	}
}

func TestPageOpensWithTheServersModel(t *testing.T) {
	p := openAt(t, serve(t, api.Options{Start: api.Example("cube")}), "")
	if command := p.text("footer code"); !strings.HasPrefix(command, "settle infer cube") {
		t.Errorf("the command is %s", command)
	}
	p.screenshot("shell")
}

func TestUploadAboveTheLimit(t *testing.T) {
	p := openAt(t, serve(t, api.Options{Limits: api.Limits{Bytes: 2 << 20}}), "")
	p.drop("big.bif", make([]byte, 1<<20+1))
	p.says(".problem", "big.bif is above the limit of 1 MiB")
}
