// Matrices of f32 or bf16, read and written four elements at a time.
#pragma once
#include "ptx.cuh"

// Every block has the same size. Go's side of these is in launch.go.
constexpr int warpThreads = 32, blockWarps = 8, blockThreads = warpThreads * blockWarps;

// Room for two blocks on a multiprocessor limits a thread to 128 registers.
#define KERNEL extern "C" __global__ void __launch_bounds__(blockThreads, 2)

inline int lane() { return threadIdx.x % warpThreads; }
inline int warp() { return threadIdx.x / warpThreads; }

// unrolled calls work on 0 to count − 1, each a constant, so that the arrays that it indexes can stay in registers.
template <int count, class Work>
void unrolled(Work work) {
#pragma unroll
  for (int i = 0; i < count; i++) work(i);
}

// A Quad is four adjacent elements of a row, which is the most that one instruction loads.
struct alignas(16) Quad {
  float element[4];

  float& operator[](int e) { return element[e]; }
  float operator[](int e) const { return element[e]; }
};

template <class F>
Quad quadOf(F f) { return {{f(0), f(1), f(2), f(3)}}; }

inline Quad operator+(Quad a, Quad b) { return quadOf([&](int e) { return a[e] + b[e]; }); }
inline Quad operator*(Quad a, Quad b) { return quadOf([&](int e) { return a[e] * b[e]; }); }
inline Quad operator+(Quad a, float b) { return quadOf([&](int e) { return a[e] + b; }); }
inline Quad operator*(float a, Quad b) { return quadOf([&](int e) { return a * b[e]; }); }
inline float sum(Quad a) { return a[0] + a[1] + a[2] + a[3]; }

// A BFloat is the upper half of a float.
using BFloat = unsigned short;

struct alignas(8) NarrowQuad {
  BFloat element[4];
};

inline float widen(BFloat x) { return __uint_as_float(unsigned(x) << 16); }

// A Matrix is row-major. An absent one has no columns, so it reads as zeros and takes no writes.
struct Matrix {
  char* data;
  int rows, cols, stride;
  bool narrow;  // bf16
  bool adds;    // give adds to the matrix instead of overwriting it

  char* at(int row, int col) const { return data + (((long long)row * stride + col) << (narrow ? 1 : 2)); }
  float get(int row, int col) const { return narrow ? widen(*(BFloat*)at(row, col)) : *(float*)at(row, col); }

  void set(int row, int col, float x) const {
    if (narrow) *(BFloat*)at(row, col) = round16(x);
    else *(float*)at(row, col) = x;
  }

  // whole returns an element of a matrix of 32-bit integers.
  int& whole(int row, int col) const { return *(int*)at(row, col); }

  // part returns one of several equal runs of columns.
  Matrix part(int i, int parts) const { return {at(0, i * (cols / parts)), rows, cols / parts, stride, narrow, adds}; }

  // hasQuad reports whether one instruction can move four elements from col on.
  bool hasQuad(int row, int col) const { return col + 4 <= cols && ((unsigned long long)at(row, col) & (narrow ? 7 : 15)) == 0; }

  // load gives zeros past the end of the row.
  Quad load(int row, int col) const {
    if (!hasQuad(row, col)) return quadOf([&](int e) { return col + e < cols ? get(row, col + e) : 0; });
    if (!narrow) return *(Quad*)at(row, col);
    NarrowQuad x = *(NarrowQuad*)at(row, col);
    return quadOf([&](int e) { return widen(x.element[e]); });
  }

  void store(int row, int col, Quad x) const {
    if (!hasQuad(row, col)) {
#pragma unroll
      for (int e = 0; e < 4; e++)
        if (col + e < cols) set(row, col + e, x[e]);
    } else if (narrow) {
      *(NarrowQuad*)at(row, col) = {{round16(x[0]), round16(x[1]), round16(x[2]), round16(x[3])}};
    } else {
      *(Quad*)at(row, col) = x;
    }
  }

  // give writes or adds a gradient, and returns what the matrix then holds.
  Quad give(int row, int col, Quad x) const {
    if (adds) x = x + load(row, col);
    store(row, col, x);
    return x;
  }

  // inside returns x with a filler in the places that are past the end of a row.
  Quad inside(int col, Quad x, float filler = 0) const { return quadOf([&](int e) { return col + e < cols ? x[e] : filler; }); }
};

// checked returns an index that came from the host, and stops the kernel if it is out of range.
inline int checked(int index, int limit) {
  if (unsigned(index) >= unsigned(limit)) __trap();
  return index;
}

// eachQuad runs work on this thread's quad of a matrix, in a grid that has a thread for each.
template <class Work>
void eachQuad(int rows, int cols, Work work) {
  unsigned quads = (cols + 3) / 4, thread = blockIdx.x * blockThreads + threadIdx.x;
  if (thread / quads < unsigned(rows)) work(int(thread / quads), int(thread % quads * 4));
}

// warpRow is this warp's row, in a grid that has a warp for each.
inline int warpRow() { return blockIdx.x * blockWarps + warp(); }

// A Span is a row of a layout: one sentence's queries and keys.
struct Span {
  int firstQuery, queries, firstKey, keys;

  Span(Matrix spans, int i)
      : firstQuery(spans.whole(i, 0)), queries(spans.whole(i, 1) - firstQuery), firstKey(spans.whole(i, 2)), keys(spans.whole(i, 3) - firstKey) {}
};
