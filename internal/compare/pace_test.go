package compare

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

func TestTheTurnsOfARoundPlayAJobExactlyOnce(t *testing.T) {
	const cases, turns = 2100, mostTurns
	trial := &rounds.Trial{Measurement: &result.Measurement{Cases: cases}}
	contender := &rounds.Contender{Series: result.Series{Label: "a"}}
	for name, test := range map[string]struct {
		poolTime          time.Duration
		passes, partCases int
		want              []job
	}{
		"a slow engine on cases of unequal work": {time.Second, 1, 0, []job{{0, cases, 1}}},
		"a slow engine on cases of equal work": {
			time.Second, 1, 512, []job{{0, 512, 1}, {512, 512, 1}, {1024, 512, 1}, {1536, 564, 1}},
		},
		"a fast engine":       {time.Millisecond / 2, 7, 512, []job{{0, cases, 2}, {0, cases, 2}, {0, cases, 3}}},
		"no time for a split": {time.Millisecond, 1, 512, []job{{0, cases, 1}}},
	} {
		p := &pace{poolTimes: map[string]time.Duration{"a": test.poolTime}, part: time.Millisecond}
		parts := p.parts(trial, contender, job{0, cases, test.passes}, test.partCases)
		var played []job
		for turn := range turns {
			if part := inTurn(parts, turn, turns); part != (job{}) {
				played = append(played, part)
			}
		}
		assert.Equal(t, test.want, played, name)
	}
}
