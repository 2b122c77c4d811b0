package gen

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/catalog"
	"github.com/boardbench/boardbench/internal/games/slowest"
	"github.com/boardbench/boardbench/internal/rules"
)

func checkStored[C, R any, P textCase[C]](t *testing.T, game string, families []Family[C],
	specs []engines.Spec[C, R], count int,
) {
	t.Helper()
	for _, spec := range specs {
		text := string(slowest.Text(game, spec.Name))
		if text == "" {
			t.Logf("%s has no searched case yet: go run ./scripts/slowest -store -only %s/%[1]s", spec.Name, game)
			continue
		}
		assert.Regexp(t, `\A# command: boardbench hunt `+game+` --goal slowest=`+spec.Name+` .*\n# score: `, text[:200])
		cases, seen := usual(t, families, slowest.Prefix+spec.Name, count), map[string]bool{}
		assert.Contains(t, text, "\n"+string(P(&cases[0]).Append(nil)), "the first case is as it was found")
		for _, c := range cases {
			require.NoError(t, P(&c).Validate())
			seen[string(P(&c).Append(nil))] = true
			if spec.Usable() == nil {
				require.NoError(t, spec.New().Accept(&c))
			}
		}
		assert.GreaterOrEqual(t, len(seen), rules.Symmetries, "%s %s", game, spec.Name)
	}
}

func TestStoredCasesGiveTheirCommandAndMakeAPool(t *testing.T) {
	checkStored(t, "newgame", NewGame(), catalog.NewGame(), 256)
	checkStored(t, "newgame2", NewGame2(), catalog.NewGame2(), 256)
	checkStored(t, "king", King(), catalog.King(), 4000)
}
