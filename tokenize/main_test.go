package tokenize

import (
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kindred-mt/kindred/internal/property"
)

func TestMain(m *testing.M) { property.Main(m) }

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// textOf draws strings made of parts, few enough that pairs recur and tie.
func textOf(parts ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 60), func(drawn []string) string {
		return strings.Join(drawn, "")
	})
}

// must returns value, for calls that a test has no reason to see fail.
func must[T *Codes | []byte | int64](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantError(t *testing.T, input string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%q: error %v, want one with %q", input, err, want)
	}
}
