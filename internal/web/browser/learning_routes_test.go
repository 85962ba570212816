package browser

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"settle.example/settle/internal/cli"
	"settle.example/settle/internal/web/api"
)

// The API's own tests cannot call the commands, which import it.
func TestLearningRoutesGiveTheCommandsJSON(t *testing.T) {
	t.Chdir(t.TempDir())
	command := func(line string) string {
		var stdout, stderr bytes.Buffer
		if code := cli.Main(strings.Fields(line+" --seed 2 --format json"), &stdout, &stderr); code != 0 {
			t.Fatalf("%s: %s", line, &stderr)
		}
		return stdout.String()
	}
	command("learn mdl menmud --epochs 1 -o net.json")
	saved, err := os.ReadFile("net.json")
	if err != nil {
		t.Fatal(err)
	}
	net := js(`{"name": "net.json", "text": %s}`, string(saved))
	for line, keys := range map[string]string{
		"learn boltzmann translation --outputs spanish --hidden 4 --rate 0.02": `"kind": "boltzmann", "table": "translation",
			"outputs": ["spanish"], "hidden": [4], "settings": {"rate": "0.02"}`,
		"learn mdl menmud --epochs 1 --from net.json": `"kind": "mdl", "table": "menmud", "epochs": 1, "from": ` + net,
		"score net.json menmud":                       `"table": "menmud", "network": ` + net,
		"predict net.json menmud --policy match":      `"table": "menmud", "policy": "match", "network": ` + net,
		"sample net.json":                             `"network": ` + net,
		"sample asia -e xray=yes":                     `"model": "asia", "evidence": {"xray": "yes"}`,
	} {
		request := httptest.NewRequest(http.MethodPost, api.Root+strings.Fields(line)[0], strings.NewReader(`{"seed": 2, `+keys+`}`))
		request.Header.Set("Content-Type", "application/json")
		reply := httptest.NewRecorder()
		api.Handler(api.Options{}).ServeHTTP(reply, request)
		if got, want := reply.Body.String(), command(line); got != want {
			t.Errorf("%s: the route gives\n%s\nand the command\n%s", line, got, want)
		}
	}
}
