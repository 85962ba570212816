package cli

import (
	"fmt"
	"strings"
	"time"

	"settle.example/settle/learn"
)

// epochs returns a function that shows training's progress as a bar, a few times a second.
func (p *progress) epochs() func(learn.Progress) {
	const length = 16
	var shown time.Time
	heldOut := ""
	return func(now learn.Progress) {
		if now.HeldOut != nil {
			heldOut = fmt.Sprintf("  held out %.4g", *now.HeldOut)
		}
		if now.Epoch >= now.Epochs {
			p.show("trained; scoring the network")
			return
		}
		if time.Since(shown) < 100*time.Millisecond {
			return
		}
		shown = time.Now()
		done := length * now.Epoch / now.Epochs
		bar := strings.Repeat("#", done) + strings.Repeat("-", length-done)
		p.show("[%s] epoch %d/%d  loss %.4g%s", bar, now.Epoch, now.Epochs, now.Loss, heldOut)
	}
}
