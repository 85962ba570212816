package main

import (
	"bytes"
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	modulePath  = "settle.example/settle"
	commandPath = modulePath + "/cmd/settle"
)

// A target is a system and a processor, by Go's names.
type target struct{ os, arch string }

func (t target) String() string { return t.os + "/" + t.arch }

var allTargets = []target{
	{"linux", "amd64"}, {"linux", "arm64"},
	{"darwin", "amd64"}, {"darwin", "arm64"},
	{"windows", "amd64"}, {"windows", "arm64"},
}

func parseTargets(list string) (targets []target, err error) {
	for name := range strings.SplitSeq(list, ",") {
		system, arch, _ := strings.Cut(strings.TrimSpace(name), "/")
		t := target{system, arch}
		if !slices.Contains(allTargets, t) {
			return nil, fmt.Errorf("%q is not one of %v", name, allTargets)
		}
		if !slices.Contains(targets, t) {
			targets = append(targets, t)
		}
	}
	return targets, nil
}

// A builder runs the go command on the module.
type builder struct{ root, goRoot, scratch string }

func newBuilder(ctx context.Context, dir string) (*builder, error) {
	b := &builder{root: dir}
	places, err := b.run(ctx, allTargets[0], "list", "-f", "{{.Root}}", modulePath, "runtime")
	if err != nil {
		return nil, err
	}
	b.root, b.goRoot, _ = strings.Cut(strings.TrimSpace(places), "\n")
	b.scratch, err = os.MkdirTemp("", "settle-release")
	return b, err
}

func (b *builder) close() { _ = os.RemoveAll(b.scratch) }

// run returns what the go command prints. It overrides the settings by which one
// builder's binary could differ from another's, or need a newer processor.
func (b *builder) run(ctx context.Context, t target, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = b.root
	cmd.Env = append(os.Environ(), "GOOS="+t.os, "GOARCH="+t.arch, "GOAMD64=v1", "GOARM64=v8.0",
		"CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=-trimpath -buildvcs=false")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(out), nil
}

// compile returns the settle binary, stripped of its debugging symbols.
func (b *builder) compile(ctx context.Context, t target, version string, flags ...string) ([]byte, error) {
	path := filepath.Join(b.scratch, "settle")
	build := []string{"build", "-o", path, "-ldflags=-s -w -X " + modulePath + ".stamp=" + version}
	if _, err := b.run(ctx, t, slices.Concat(build, flags, []string{commandPath})...); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// commitVersion returns the version that "go install" would record. Go tells it only to a binary.
func (b *builder) commitVersion(ctx context.Context, t target) (string, error) {
	binary, err := b.compile(ctx, t, "", "-buildvcs=auto")
	if err != nil {
		return "", err
	}
	info, err := buildinfo.Read(bytes.NewReader(binary))
	if err != nil {
		return "", err
	}
	if !versionForm.MatchString(info.Main.Version) {
		return "", errors.New("found no git commit to take a version from: give one, as in -version v1.2.3")
	}
	return info.Main.Version, nil
}
