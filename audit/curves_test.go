package audit_test

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"

	"settle.example/settle/audit"
)

// A fuse is a context that ends once it has been asked so many times.
type fuse struct {
	context.Context //nolint:containedctx // It is one.
	asked, most     atomic.Int64
}

func (f *fuse) Err() error {
	if f.asked.Add(1) > f.most.Load() {
		return context.Canceled
	}
	return nil
}

func TestStepsOutliveTheirCurves(t *testing.T) {
	world, reader := cueWorld(t, 0.8), tinyWorld.open(t)
	for _, run := range []func(ctx context.Context, curves bool) (*audit.Result, error){
		func(ctx context.Context, curves bool) (*audit.Result, error) {
			return audit.Run(ctx, world, audit.Options{Ask: "h", Sweeps: 5, Threads: 1, Curves: curves})
		},
		func(ctx context.Context, curves bool) (*audit.Result, error) {
			return audit.RunReader(ctx, reader, audit.ReaderOptions{Length: 2, Sweeps: 5, Trials: 100, Threads: 1, Curves: curves})
		},
	} {
		ctx := &fuse{Context: t.Context()}
		ctx.most.Store(1 << 60)
		plain, err := run(ctx, false)
		if err != nil {
			t.Fatal(err)
		}
		ctx.most.Store(ctx.asked.Swap(0) + 5)
		cut, err := run(ctx, true)
		if err != nil {
			t.Fatal(err)
		}
		if !cut.Interrupted || plain.Interrupted || cut.SpeedCurve != nil || !slices.Equal(cut.Steps, plain.Steps) {
			t.Errorf("%+v\nbecame\n%+v", plain, cut)
		}
	}
}

func TestStructureHasMoreRowsThanEstimation(t *testing.T) {
	r := audited(t, cueWorld(t, 0.8), audit.Options{Learner: "competitive", Examples: 6000, Trials: 10, Repeats: 2, Epochs: 1})
	if want := "competitive, trained on 60000 examples for 12 epochs, with no smoothing"; r.Steps[structure].Detail != want {
		t.Error(r.Steps[structure].Detail)
	}
}
