package tensor_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kindred-mt/kindred/internal/property"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
)

func TestMain(m *testing.M) { property.Main(m) }

func TestViewsShareElements(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	whole := tensor.From(d, []int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, 3, 4)
	corner := whole.Slice(1, 3).Columns(2, 4)
	if got := tensor.Download[int32](corner); !slices.Equal(got, []int32{6, 7, 10, 11}) {
		t.Errorf("the corner is %v", got)
	}
	tensor.Upload(corner, []int32{-1, -2, -3, -4})
	if got := tensor.Download[int32](whole.Reshape(2, 6).Slice(1, 2)); !slices.Equal(got, []int32{-1, -2, 8, 9, -3, -4}) {
		t.Errorf("the second half is %v", got)
	}
}

func TestMisusePanics(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	x, arena := tensor.New(d, tensor.F32, 2, 3), tensor.NewArena(d)
	reset := arena.New(tensor.F32, 1, 1)
	arena.Reset()
	freed := arena.New(tensor.F32, 1, 1)
	arena.Free(freed)
	for _, c := range []struct {
		want   string
		misuse func()
	}{
		{"Slice: 1 to 3 of f32[2×3]", func() { x.Slice(1, 3) }},
		{"Reshape", func() { x.Columns(0, 2).Reshape(1, 4) }},
		{"values of i32 for f32[2×3]", func() { tensor.Download[int32](x) }},
		{"Copy: got f32[1×3], want 2×3", func() { d.Copy(x, x.Slice(0, 1)) }},
		{"took it back", func() { tensor.Download[float32](reset) }},
		{"took it back", func() { d.Copy(freed, freed) }},
		{"took it back", func() { arena.Free(freed) }},
		{"read-only", func() { tensor.Upload(tensor.Over(d.Adopt(make([]byte, 4)), tensor.F32, 1, 1), []float32{1}) }},
	} {
		func() {
			defer func() {
				if message, _ := recover().(string); !strings.Contains(message, c.want) {
					t.Errorf("panic %q, want %q", message, c.want)
				}
			}()
			c.misuse()
		}()
	}
}

func TestLiveTensorsOfAnArenaNeverOverlap(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	arena := tensor.NewArena(d)
	rapid.Check(t, func(t *rapid.T) {
		arena.Reset()
		live := map[int32]tensor.Tensor{}
		for mark, size := range rapid.SliceOf(rapid.IntRange(0, 3000)).Draw(t, "sizes") {
			if victim := int32(size % (mark + 1)); live[victim].Exists() {
				arena.Free(live[victim])
				delete(live, victim)
			}
			live[int32(mark)] = arena.New(tensor.I32, 1, size)
			tensor.Upload(live[int32(mark)], slices.Repeat([]int32{int32(mark)}, size))
		}
		for mark, x := range live {
			if slices.ContainsFunc(tensor.Download[int32](x), func(v int32) bool { return v != mark }) {
				t.Fatalf("tensor %d was overwritten", mark)
			}
		}
	})
}
