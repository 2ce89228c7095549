package main

import (
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"github.com/kindred-mt/kindred/internal/ranks"
	"github.com/kindred-mt/kindred/internal/ranks/mpi"
	"github.com/kindred-mt/kindred/internal/version"
	"github.com/kindred-mt/kindred/kernels"
)

// join connects to the other ranks that were started with this process, if the command supports several ranks. With several
// ranks, demo and study are errors, and any other command runs independently in each process.
func (e *env) join(command *kong.Context) (err error) {
	switch command.Selected().Target.Addr().Interface().(type) {
	case *trainCommand, *adaptCommand, *distillCommand, *familyTrainCommand, *familyAddCommand:
		e.job, err = mpi.Join(e.threads)
	case *demoCommand, *studyVarietyCommand, *studyFamilyCommand:
		if launch := ranks.Launched(); launch.Size > 1 {
			err = usageError{fmt.Errorf("%s, but %s runs in only one process", launch, command.Selected().Path())}
		}
	}
	if e.threads == 0 {
		e.threads = e.job.Threads
	}
	if !e.job.World.Leads() {
		e.report = nil
	}
	return err
}

// checkRanks returns an error unless all the ranks compute in the same way. If they rounded differently, their weights
// would drift apart.
func (e *env) checkRanks(device string) error {
	w := e.job.World
	if w.Size() == 1 {
		return nil
	}
	e.report.Notef("%d ranks; threads on the first: %d", w.Size(), e.threads)
	return w.Agree("their version, --device or --isa", fmt.Sprintf("%s on %s with %s", version.Number, device, kernels.Active()))
}

// speaker returns the prefix of an error message. It includes the rank's number and host, except on rank 0,
// which prints all the progress.
func (e *env) speaker() string {
	if e.job.World.Leads() {
		return "kindred"
	}
	host, _ := os.Hostname()
	return fmt.Sprintf("kindred: rank %d on %s", e.job.World.Rank(), host)
}
