// What CUDA C++ has and C++ lacks. A block's threads are coroutines, and blocks run one at a time.
//
// Each warp runs as far as it can before the next begins, and every other block takes its warps and
// lanes backwards, so a missing barrier gives a wrong result. A shuffle that only some of a warp's
// lanes reach is refused, as is a barrier that only some of a block's threads reach.
#pragma once
#include <math.h>
#include <setjmp.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>

#include "standin.h"

#define __global__
#define __launch_bounds__(threads, blocks)
#define __shared__ static
#define OUT_OF_LINE

inline Dim3 threadIdx, blockIdx, gridDim;

namespace shim {

constexpr int lanes = 32, mostThreads = 1024;

enum State { Ready, AtShuffle, AtBarrier, Trapped, Done };

// An Offer is what a lane shows to the rest of its warp, in a shuffle or a matrix product.
using Offer = std::array<float, 6>;

struct Thread {
  jmp_buf place;
  State state;
  Offer offered;
  bool started;
  alignas(16) char stack[32 << 10];
};

inline Thread threads[mostThreads];
inline Offer exchanged[lanes];  // what the lanes of the running warp offered at its last shuffle
inline jmp_buf scheduler;
inline std::function<void()> body;

inline void stop(State state) {
  Thread& t = threads[threadIdx.x];
  t.state = state;
  if (!_setjmp(t.place)) _longjmp(scheduler, 1);
}

// resume uses setjmp once a thread has a stack, since swapcontext makes a system call.
[[gnu::noinline]] inline void resume(unsigned i) {
  Thread& t = threads[threadIdx.x = i];
  if (_setjmp(scheduler)) return;
  if (t.started) _longjmp(t.place, 1);
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {t.stack, 0, sizeof t.stack}, t.started = true;
  makecontext(&context, [] { for (;; stop(Done)) body(); }, 0);
  setcontext(&context);
}

// runWarp returns when the warp has come to a barrier or to its end.
inline State runWarp(int first, bool backwards) {
  for (Thread* warp = threads + first;;) {
    for (int i = 0; i < lanes; i++) resume(first + (backwards ? lanes - 1 - i : i));
    for (int i = 0; i < lanes; i++) {
      require(warp[i].state != Trapped, "a kernel trapped");
      require(warp[i].state == warp[0].state, "the lanes of a warp stopped at different places");
      exchanged[i] = warp[i].offered;
    }
    if (warp[0].state != AtShuffle) return warp[0].state;
  }
}

inline void runBlock(int warps, bool backwards) {
  for (int waiting = warps; waiting > 0;) {
    waiting = 0;
    for (int w = 0; w < warps; w++) waiting += runWarp(lanes * (backwards ? warps - 1 - w : w), backwards) == AtBarrier;
    require(waiting == 0 || waiting == warps, "only some of a block's warps reached a barrier");
  }
}

inline void runGrid(Dim3 grid, Dim3 block, std::function<void()> kernel) {
  static bool backwards;
  require(block.x % lanes == 0 && block.x <= mostThreads && block.y == 1 && block.z == 1, "a block is whole warps along x");
  gridDim = grid, body = kernel;
  try {
    for (blockIdx.z = 0; blockIdx.z < grid.z; blockIdx.z++)
      for (blockIdx.y = grid.y; blockIdx.y-- > 0;)
        for (blockIdx.x = 0; blockIdx.x < grid.x; blockIdx.x++) runBlock(block.x / lanes, backwards = !backwards);
  } catch (...) {
    for (Thread& t : threads) t.started = false;
    throw;
  }
}

template <class T>
void offer(T x) {
  std::memcpy(&threads[threadIdx.x].offered, &x, sizeof x);
  stop(AtShuffle);
}

}  // namespace shim

inline void __syncthreads() { shim::stop(shim::AtBarrier); }
inline void __trap() { shim::stop(shim::Trapped); }
inline void __threadfence() {}

template <class T>
T __shfl_xor_sync(unsigned, T x, int distance) {
  shim::offer(x);
  std::memcpy(&x, &shim::exchanged[threadIdx.x % shim::lanes ^ distance], sizeof x);
  return x;
}

inline unsigned __ballot_sync(unsigned, bool vote) {
  shim::offer(float(vote));
  unsigned votes = 0;
  for (int i = 0; i < shim::lanes; i++) votes |= unsigned(shim::exchanged[i][0]) << i;
  return votes;
}

inline void __syncwarp() { shim::offer(0); }

inline unsigned short round16(float x) {
  unsigned bits = std::bit_cast<unsigned>(x);
  return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

// mma is PTX's mma.m16n8k8 in TF32, which ignores the lowest 13 bits of its operands.
inline void mma(float (&c)[4], const float (&a)[4], const float (&b)[2]) {
  shim::Offer operands = {a[0], a[1], a[2], a[3], b[0], b[1]};
  for (float& x : operands) x = std::bit_cast<float>(std::bit_cast<unsigned>(x) & 0xffffe000);
  shim::offer(operands);
  for (int e = 0, lane = threadIdx.x % shim::lanes; e < 4; e++) {
    int row = lane / 4 + e / 2 * 8, col = lane % 4 * 2 + e % 2;
    for (int k = 0; k < 8; k++) c[e] += shim::exchanged[row % 8 * 4 + k % 4][row / 8 + k / 4 * 2] * shim::exchanged[col * 4 + k % 4][4 + k / 4];
  }
}

inline unsigned atomicInc(unsigned* counter, unsigned most) {
  unsigned old = *counter;
  *counter = old >= most ? 0 : old + 1;
  return old;
}

inline int __ffs(unsigned x) { return __builtin_ffs(x); }
inline float __uint_as_float(unsigned x) { return std::bit_cast<float>(x); }
inline unsigned __float_as_uint(float x) { return std::bit_cast<unsigned>(x); }
using std::max, std::min;
