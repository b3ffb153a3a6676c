package measure

import (
	"cmp"
	"sync"
	"sync/atomic"
)

// batchesEach is how finely a team divides a turn: finely enough that its
// members finish together, and not so finely that they contend for the count.
const batchesEach = 32

// A team is one contestant, in a copy for each goroutine that it runs on.
type team []Contestant

func soloists(contestants []Contestant) []team {
	teams := make([]team, len(contestants))
	for i, c := range contestants {
		teams[i] = team{c}
	}
	return teams
}

// call makes n calls for each member, unless one fails. Faster members take over calls of slower ones.
func (t team) call(n int) error {
	if len(t) == 1 {
		return repeat(t[0], n)
	}
	var (
		left    atomic.Int64
		members sync.WaitGroup
	)
	left.Store(int64(n * len(t)))
	batch := int64(max(1, n/batchesEach))
	errs := make([]error, len(t))
	for i, member := range t {
		members.Go(func() {
			for errs[i] == nil {
				had := left.Add(-batch) + batch
				if had <= 0 {
					return
				}
				errs[i] = repeat(member, int(min(had, batch)))
			}
		})
	}
	members.Wait()
	return cmp.Or(errs...)
}

func repeat(c Contestant, n int) error {
	for range n {
		if err := c(); err != nil {
			return err
		}
	}
	return nil
}
