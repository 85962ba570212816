package boltzmann

import (
	"cmp"
	"context"

	"settle.example/settle/internal/engine"
	"settle.example/settle/internal/fault"
	"settle.example/settle/internal/num"
	"settle.example/settle/internal/reduce"
)

const notSettled = "the network did not settle, so its answers may not have their true probabilities: "

func unsettled(result *engine.Result) string {
	if result.Settled {
		return ""
	}
	return notSettled + result.Doubt
}

// settledMarginals returns the share of visits to each state of each pool of the whole graph.
func settledMarginals(ctx context.Context, problem *reduce.Problem, options engine.Options) ([][]float64, *engine.Result, error) {
	result, err := engine.Settle(ctx, problem.Free, options)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, nil, err
	}
	marginals := make([][]float64, len(problem.Fixed))
	for pool, state := range problem.Fixed {
		if state >= 0 {
			marginals[pool] = make([]float64, problem.Source.Size(int32(pool)))
			marginals[pool][state] = 1
		}
	}
	for pool, origin := range problem.Origin {
		marginals[origin] = result.Pools[pool].P
	}
	return marginals, result, nil
}

// settledAnswer gives Mean from the states that the engine's chains visit.
func (s *solver) settledAnswer(ctx context.Context, ask asking, problem *reduce.Problem) (*answer, error) {
	options := engine.Options{Seed: ask.random.Uint64(), Threads: ask.threads, Report: s.freeColumns(problem)}
	marginals, result, err := settledMarginals(ctx, problem, options)
	if err != nil {
		return nil, err
	}
	return &answer{marginals: marginals, doubt: unsettled(result)}, nil
}

// sampledAnswer gives Match from the engine's chains.
func (s *solver) sampledAnswer(ctx context.Context, ask asking, problem *reduce.Problem) (*answer, error) {
	a := &answer{}
	// A few draws cannot show a small error in their probabilities, so they need not wait for one.
	options := engine.Options{Threads: ask.threads, Report: s.freeColumns(problem)}
	if len(ask.rows) < 100 {
		options.Tolerance = 0.05
	}
	for len(a.states) < len(ask.rows) { // An unsettled run gives only a row for each chain.
		options.Seed = ask.random.Uint64()
		result, err := engine.Sample(ctx, problem.Free, options, len(ask.rows)-len(a.states), func(state []int32) error {
			a.states = append(a.states, s.columnsOf(problem, state))
			return nil
		})
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if result.Rows == 0 {
			return nil, fault.New("the network gave no answer: %s", result.Doubt)
		}
		a.doubt = cmp.Or(a.doubt, unsettled(result))
	}
	return a, nil
}

// hiddenChances returns the chance that each hidden unit of a restricted machine is
// on, given every column (McClelland, Eq 10).
func (s *solver) hiddenChances(state []int32) []float64 {
	_, net := s.clamp(state)
	for j, x := range net {
		net[j] = num.Logistic(x)
	}
	return net
}
