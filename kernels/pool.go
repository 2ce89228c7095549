package kernels

import (
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a thread spins before it sleeps. Waking one costs tens
// of microseconds, more than the gap between two ops of a step.
const patience = 100 * time.Microsecond

// A Pool runs tasks on a fixed set of threads, of which the caller's is one.
type Pool struct {
	workspaces []Workspace
	busy       atomic.Bool
	current    atomic.Pointer[job]
	sleepers   atomic.Int32
	wake       *sync.Cond
}

// A job's tasks are claimed from a counter, so the caller finishes alone when
// the other threads are late.
type job struct {
	task     func(worker, i int) // nil ends the workers
	count    int64
	next     atomic.Int64
	done     atomic.Int64
	finished sync.WaitGroup
	failure  atomic.Pointer[func()] // repeats a task's panic
}

// NewPool starts a pool, which must be closed. If threads is not positive it
// has as many as the process may use.
func NewPool(threads int) *Pool {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	p := &Pool{workspaces: make([]Workspace, threads), wake: sync.NewCond(new(sync.Mutex))}
	for worker := 1; worker < threads; worker++ {
		go p.serve(worker)
	}
	return p
}

// Threads returns the number of threads, the caller's included.
func (p *Pool) Threads() int { return len(p.workspaces) }

// Workspace returns a worker's scratch memory, for use inside its tasks.
func (p *Pool) Workspace(worker int) *Workspace { return &p.workspaces[worker] }

// Close ends the pool's threads.
func (p *Pool) Close() { p.publish(new(job)) }

// For runs task for each i below n, in any order, and waits for them all.
// Tasks that run at the same time get different worker numbers, each below
// Threads. A task's panic is raised again in the caller. Calls may not nest.
func (p *Pool) For(n int, task func(worker, i int)) {
	if p.busy.Swap(true) {
		panic("kernels: Pool.For: nested or concurrent call")
	}
	defer p.busy.Store(false)
	if n <= 1 || p.Threads() == 1 {
		for i := range n {
			task(0, i)
		}
		return
	}
	j := &job{task: task, count: int64(n)}
	j.finished.Add(1)
	p.publish(j)
	j.work(0)
	if !spin(func() bool { return j.done.Load() == j.count }) {
		j.finished.Wait()
	}
	if raise := j.failure.Load(); raise != nil {
		(*raise)()
	}
}

func (p *Pool) publish(j *job) {
	p.current.Store(j)
	if p.sleepers.Load() > 0 {
		p.wake.L.Lock()
		p.wake.Broadcast()
		p.wake.L.Unlock()
	}
}

func (p *Pool) serve(worker int) {
	debug.SetPanicOnFault(true) // a mapped file that is cut short fails the call, not the process
	var last *job
	arrived := func() bool { return p.current.Load() != last }
	for {
		if !spin(arrived) {
			p.wake.L.Lock()
			p.sleepers.Add(1)
			for !arrived() {
				p.wake.Wait()
			}
			p.sleepers.Add(-1)
			p.wake.L.Unlock()
		}
		if last = p.current.Load(); last.task == nil {
			return
		}
		last.work(worker)
	}
}

func (j *job) work(worker int) {
	for i := j.next.Add(1) - 1; i < j.count; i = j.next.Add(1) - 1 {
		j.run(worker, int(i))
	}
}

func (j *job) run(worker, i int) {
	defer func() {
		if cause := recover(); cause != nil {
			raise := func() { panic(cause) }
			j.failure.CompareAndSwap(nil, &raise)
		}
		if j.done.Add(1) == j.count {
			j.finished.Done()
		}
	}()
	j.task(worker, i)
}

// spin reports whether ready became true within the pool's patience.
func spin(ready func() bool) bool {
	for start := time.Now(); time.Since(start) < patience; {
		for range 256 {
			if ready() {
				return true
			}
		}
	}
	return false
}
