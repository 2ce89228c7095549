//go:build unix

package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func trainInto(out string, threads int) *exec.Cmd {
	return exec.Command("kindred", "train", "--from", "en", "--to", "nb", "--train", "train", "--out", out,
		"--steps", "40", "--batch-tokens", "64", "--save-every", "2", "--threads", fmt.Sprint(threads))
}

func checkpoints(out string) []string {
	paths, _ := filepath.Glob(filepath.Join(out, "stages/*/work/checkpoint-*.kin"))
	return paths
}

// signalLater lets a run write one more checkpoint and go on for a moment, and returns its last words.
func signalLater(t *testing.T, run *exec.Cmd, out string, moment time.Duration, signal os.Signal) string {
	t.Helper()
	var log strings.Builder
	run.Stderr = &log
	before := checkpoints(out)
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- run.Wait() }()
	for slices.Equal(checkpoints(out), before) && len(ended) == 0 {
		time.Sleep(time.Millisecond)
	}
	time.Sleep(moment)
	_ = run.Process.Signal(signal)
	<-ended
	return log.String()
}

func TestARunSurvivesKillsCtrlCAndAFullDisk(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := writeCorpus("."); err != nil {
		t.Fatal(err)
	}
	finish := func(out string) []byte {
		log, err := trainInto(out, 2).CombinedOutput()
		file, _ := os.ReadFile(filepath.Join(out, "model.kin"))
		if err != nil || len(file) == 0 {
			t.Fatalf("%v: %s", err, log)
		}
		return file
	}
	want := finish("unbroken")

	if log := signalLater(t, trainInto("broken", 1), "broken", 0, os.Interrupt); !strings.Contains(log, "saved a checkpoint") || !strings.Contains(log, "interrupted") {
		t.Errorf("after Ctrl-C: %s", log)
	}

	// A limit on the size of files fails a write as a full disk does.
	saved := checkpoints("broken")
	full := exec.Command("sh", append([]string{"-c", `ulimit -f 2000 && exec "$@"`, "sh"}, trainInto("broken", 1).Args...)...)
	if log, _ := full.CombinedOutput(); full.ProcessState.ExitCode() != 1 || !bytes.Contains(log, []byte("file too large")) || !slices.Equal(checkpoints("broken"), saved) {
		t.Errorf("on a full disk: %s", log)
	}

	rng := rand.New(rand.NewPCG(1, 1))
	for kill := range 4 {
		log := signalLater(t, trainInto("broken", 1+kill), "broken", time.Duration(rng.IntN(60))*time.Millisecond, os.Kill)
		// On a very fast machine the later kills may come too late.
		if kill == 0 && (!strings.Contains(log, "resuming from step") || strings.Contains(log, "the model is in")) || strings.Contains(log, "damaged") {
			t.Errorf("before kill %d: %s", kill, log)
		}
	}
	if !bytes.Equal(finish("broken"), want) {
		t.Error("the broken run ended with another model")
	}
}
