// Products of small tiles on the tensor cores, by one warp and without shared memory.
//
// The instruction is mma.m16n8k8 in TF32, a format that holds any bf16 exactly. It spreads each matrix over the warp's
// lanes, which form 8 groups of 4. A sum may take its terms in any order, and a result its columns, so the orders here are
// those in which every lane reads 8 adjacent elements of a row.
#pragma once
#include "reduce.cuh"

constexpr int tileRows = 16, tileCols = 64, groupLanes = 4;

inline int group() { return lane() / groupLanes; }
inline int member() { return lane() % groupLanes; }

// An Unpacked is 8 adjacent elements of any matrix. Its loads and stores have many branches, and inlining them would
// make the kernels slow to compile.
struct Unpacked {
  Quad quads[2];

  OUT_OF_LINE static Unpacked from(Matrix m, int row, int col) { return {{m.load(row, col), m.load(row, col + 4)}}; }
  OUT_OF_LINE static void give(Matrix m, int row, int col, Unpacked x) { m.give(row, col, x.quads[0]), m.give(row, col + 4, x.quads[1]); }

  // TF32 keeps the upper 19 bits of a float. Multiplying the remainders too gives nearly the precision of f32 ("3xTF32").
  static void multiplyAdd(float (&c)[4], const float (&a)[4], const float (&b)[2]) {
    auto upper = [](float x) { return __uint_as_float(__float_as_uint(x) & 0xffffe000); };
    float x[] = {upper(a[0]), upper(a[1]), upper(a[2]), upper(a[3])}, y[] = {upper(b[0]), upper(b[1])};
    float sum[4] = {};  // The tensor cores round toward zero, which would bias a long sum.
    mma(sum, {a[0] - x[0], a[1] - x[1], a[2] - x[2], a[3] - x[3]}, y);
    mma(sum, x, {b[0] - y[0], b[1] - y[1]});
    mma(sum, x, y);
    unrolled<4>([&](int e) { c[e] += sum[e]; });
  }

  float operator[](int e) const { return quads[e / 4][e % 4]; }
};

// A Packed is 8 adjacent elements of a matrix that holds bf16 in aligned rows. One instruction moves it.
struct alignas(16) Packed {
  unsigned pairs[4];

  static bool fits(Matrix m) { return m.narrow && (m.cols | m.stride) % 8 == 0 && (unsigned long long)m.data % 16 == 0; }
  static Packed& from(Matrix m, int row, int col) { return *(Packed*)((BFloat*)m.data + (long long)row * m.stride + col); }

  static void give(Matrix m, int row, int col, Unpacked x) {
    Packed sum = m.adds ? from(m, row, col) : Packed{};
    unrolled<4>([&](int i) { sum.pairs[i] = round16(sum[2 * i] + x[2 * i]) | unsigned(round16(sum[2 * i + 1] + x[2 * i + 1])) << 16; });
    from(m, row, col) = sum;
  }

  static void multiplyAdd(float (&c)[4], const float (&a)[4], const float (&b)[2]) { mma(c, a, b); }

  float operator[](int e) const { return __uint_as_float(e % 2 ? pairs[e / 2] & 0xffff0000 : pairs[e / 2] << 16); }
};

// A Tile is at most 16 rows of a matrix, from row first on. If order is present, first is an index into it, and it gives
// the rows. Octet is Packed or Unpacked.
template <class Octet>
struct Tile {
  Matrix matrix;
  int first, rows;
  Matrix order;

  // row returns the matrix's row for one of the tile's, or −1 past the tile's end.
  int row(int i) const { return i >= rows ? -1 : order.cols > 0 ? checked(order.whole(0, first + i), matrix.rows) : first + i; }
  Octet load(int row, int col) const { return row >= 0 && col < matrix.cols ? Octet::from(matrix, row, col) : Octet{}; }
};

// A Square is a lane's share of a 16 by 16 matrix: 4 elements in each of two rows.
struct Square {
  float halves[2][4];

  // A Place is where one of a lane's elements is: in row i and column j. r is 0 in the lane's first row, and 1 in its second.
  struct Place {
    int element, r, i, j;
  };

  float& operator[](Place at) { return halves[at.element / 4][at.element % 4]; }
};

template <class Work>
void eachPlace(Work work) {
  unrolled<8>([&](int e) { work(Square::Place{e, e / 2 % 2, group() + e / 2 % 2 * 8, e / 4 * 8 + 2 * member() + e % 2}); });
}

// dots returns a·bᵀ.
template <class Octet>
Square dots(const Tile<Octet>& a, const Tile<Octet>& b) {
  Square products = {};
  int rowsA[] = {a.row(group()), a.row(group() + 8)}, rowsB[] = {b.row(group()), b.row(group() + 8)};
#pragma unroll 1
  for (int first = 0; first < a.matrix.cols; first += tileCols) {
    unrolled<2>([&](int half) {
      int col = first + half * tileCols / 2 + 8 * member();
      Octet upper = a.load(rowsA[0], col), lower = a.load(rowsA[1], col), others[] = {b.load(rowsB[0], col), b.load(rowsB[1], col)};
      unrolled<8>([&](int step) {
        int e = step / 2 * 2, n = step % 2;
        Octet::multiplyAdd(products.halves[n], {upper[e], lower[e], upper[e + 1], lower[e + 1]}, {others[n][e], others[n][e + 1]});
      });
    });
  }
  return products;
}

// A Strip is a lane's share of a 16 by 64 matrix: 16 adjacent elements in each of two rows.
struct Strip {
  float parts[8][4];

  // mix adds weights·b, for the 64 columns of b from col on.
  template <class Octet>
  void mix(const Square& weights, const Tile<Octet>& b, int col) {
    int rows[4];
    Octet values[4];
    unrolled<4>([&](int i) { rows[i] = b.row(i / 2 * 8 + 2 * member() + i % 2); });
    unrolled<4>([&](int i) { values[i] = b.load(rows[i], col + 8 * group()); });
    unrolled<16>([&](int step) {
      int half = step / 8, e = step % 8;
      auto& w = weights.halves[half];
      Octet::multiplyAdd(parts[e], {w[0], w[2], w[1], w[3]}, {values[2 * half][e], values[2 * half + 1][e]});
    });
  }

  void scale(int r, float factor) {
    unrolled<16>([&](int e) { parts[e % 8][2 * r + e / 8] *= factor; });
  }

  // give writes or adds factor times the strip to a tile, from column col on.
  template <class Octet>
  void give(const Tile<Octet>& to, int col, float factor = 1) const {
    unrolled<4>([&](int e) {
      int row = to.row(group() + e / 2 * 8), first = col + 16 * member() + e % 2 * 8;
      Unpacked x = {{quadOf([&](int n) { return factor * parts[n][e]; }), quadOf([&](int n) { return factor * parts[n + 4][e]; })}};
      if (row >= 0 && first < to.matrix.cols) Octet::give(to.matrix, row, first, x);
    });
  }
};
