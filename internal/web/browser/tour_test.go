package browser

import (
	"fmt"
	"strings"
	"testing"
)

func TestTourVisitsEveryViewAndGivesTheWorkBack(t *testing.T) {
	p := open(t, `view=model&seed=9&work.source=ascii&work.evidence={"bit1":"1"}`)
	before := p.text("footer code")
	p.click(`[name="tour"]`)
	for i, command := range []string{"step holmes", "step cube", "infer asia", "read", "learn mdl bars", "audit holmes"} {
		p.says(".tour", fmt.Sprintf("%d of 6", i+1))
		p.idle()
		if shown, problem := p.text("footer code"), p.text(".problem"); !strings.HasPrefix(shown, "settle "+command) || problem != "" {
			t.Errorf("stop %d shows %s, with the problem %q", i+1, shown, problem)
		}
		p.screenshot(fmt.Sprint("tour-", i+1))
		if i == 2 {
			p.reload()
		}
		p.click(`[name="tour-next"]`)
	}
	p.says("footer code", before)
	if p.text(".tour") != "" {
		t.Error("the tour has not ended")
	}
}
