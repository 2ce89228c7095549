// Attention over sentences of any length and heads of any width. The attention weights are never stored.
//
// A warp takes 16 queries and 16 keys of one head at a time. Each head of each span has the same number of warps, which
// take its tiles in turn.
#pragma once
#include "tile.cuh"

// Operands are the parameters that all the kernels have. The relative position bias and keyRows may be absent.
struct Operands {
  Matrix q, k, v, spans, keyRows, bias;
  int heads, warpsPerHead, causal, unscaled;
};

// A Head is the head and the span that a warp works on. Queries and keys are counted from the start of the span.
template <class Octet>
struct Head : Span {
  const Operands& all;
  int span, head, width;
  int start, stride;  // this warp has the tiles that begin at start, start + stride and so on
  float scale;

  Head(const Operands& all, int span)
      : Span(all.spans, span), all(all), span(span), head(warpRow() / all.warpsPerHead % all.heads), width(all.q.cols / all.heads),
        start(warpRow() % all.warpsPerHead * tileRows), stride(all.warpsPerHead * tileRows), scale(all.unscaled ? 1 : 1 / sqrtf(width)) {}

  Matrix part(Matrix m) const { return {m.at(0, head * width), m.rows, min(m.cols, width), m.stride, m.narrow, m.adds}; }
  Tile<Octet> ofQueries(Matrix m, int query) const { return {part(m), firstQuery + query, queries - query, {}}; }
  Tile<Octet> ofKeys(Matrix m, int key) const { return {part(m), firstKey + key, keys - key, all.keyRows}; }

  // keysSeen returns the end of the keys that a tile of queries can see.
  int keysSeen(int query) const { return all.causal ? min(keys, query + tileRows) : keys; }

  // biasRow returns the row of the bias for a query and a key. The last query has the position of the last key.
  int biasRow(int query, int key) const { return max(0, min(all.bias.rows / 2 + key - (query + keys - queries), all.bias.rows - 1)); }

  float score(float dot, int query, int key) const {
    float bias = all.bias.cols > 0 ? ((float*)all.bias.data)[biasRow(query, key) * all.bias.stride + head] : 0;
    return query >= queries || key >= keys || all.causal && key > query ? minusInfinity() : scale * dot + bias;
  }

  // scores has a row for each query of a tile, and a column for each key of another.
  Square scores(int query, int key) const {
    Square s = dots(ofQueries(all.q, query), ofKeys(all.k, key));
    eachPlace([&](auto at) { s[at] = score(s[at], query + at.i, key + at.j); });
    return s;
  }

  // The backward pass keeps two numbers for each query and head, in an f32 matrix: log Σ exp(score), and Σ p·dp.
  struct alignas(8) Note {
    float logSum, mean;
  };

  Note& note(Matrix notes, int query) const { return ((Note*)notes.at(firstQuery + min(query, queries - 1), 0))[head]; }
};

// withHead runs work on this warp's head, if it has one. others are the rest of the matrices whose tiles work uses.
template <int count, class Work>
void withHead(const Operands& all, const Matrix (&others)[count], Work work) {
  int span = warpRow() / (all.warpsPerHead * all.heads);
  if (span >= all.spans.rows) return;
  auto fits = [&](Matrix m) { return m.cols == 0 || Packed::fits(m); };
  bool packed = all.q.cols / all.heads % 8 == 0 && fits(all.q) && fits(all.k) && fits(all.v);
  unrolled<count>([&](int i) { packed &= fits(others[i]); });
  if (packed) work(Head<Packed>(all, span));
  else work(Head<Unpacked>(all, span));
}

// A RunningSoftmax is an online softmax of a lane's two rows, which takes their scores one tile at a time.
struct RunningSoftmax {
  float top[2] = {lowest, lowest}, share[2] = {};  // the greatest score so far, and this lane's part of Σ exp(score − top)
  float fade[2];                                   // the factor by which the last tile rescaled the earlier weights

  // take returns the weights of some scores, which are not yet divided by their sum.
  Square take(Square scores) {
    float higher[] = {top[0], top[1]};
    eachPlace([&](auto at) { higher[at.r] = fmaxf(higher[at.r], scores[at]); });
    unrolled<2>([&](int r) {
      higher[r] = across<groupLanes>(higher[r], Greater());
      fade[r] = expf(top[r] - higher[r]), top[r] = higher[r], share[r] *= fade[r];
    });
    eachPlace([&](auto at) { scores[at] = expf(scores[at] - top[at.r]), share[at.r] += scores[at]; });
    return scores;
  }

  float sum(int r) const { return across<groupLanes>(share[r], Add()); }
};

KERNEL attention(Matrix y, Operands all) {
  withHead(all, {y}, [&](auto h) {
    for (int query = h.start; query < h.queries; query += h.stride) {
      for (int col = 0; col < h.width; col += tileCols) {
        RunningSoftmax softmax;
        Strip out = {};
        for (int key = 0; key < h.keysSeen(query); key += tileRows) {
          Square weights = softmax.take(h.scores(query, key));
          unrolled<2>([&](int r) { out.scale(r, softmax.fade[r]); });
          out.mix(weights, h.ofKeys(all.v, key), col);
        }
        unrolled<2>([&](int r) { out.scale(r, 1 / softmax.sum(r)); });
        out.give(h.ofQueries(y, query), col);
      }
    }
  });
}

// With weights p and dp = dy·vᵀ, the gradient of a score is p·(dp − Σ p·dp). notes has those of the lane's two rows.
template <class H>
Square scoreGrads(const H& h, const typename H::Note (&notes)[2], Matrix dy, int query, int key) {
  Square s = h.scores(query, key), dp = dots(h.ofQueries(dy, query), h.ofKeys(h.all.v, key));
  eachPlace([&](auto at) { s[at] = expf(s[at] - notes[at.r].logSum) * (dp[at] - notes[at.r].mean); });
  return s;
}

// attentionQueryGrad also writes the notes, which the other two kernels read.
KERNEL attentionQueryGrad(Matrix dq, Matrix notes, Matrix dy, Operands all) {
  withHead(all, {dq, dy}, [&](auto h) {
    for (int query = h.start; query < h.queries; query += h.stride) {
      RunningSoftmax softmax;
      typename decltype(h)::Note own[2] = {};
      for (int key = 0; key < h.keysSeen(query); key += tileRows) {
        Square dp = dots(h.ofQueries(dy, query), h.ofKeys(all.v, key)), weights = softmax.take(h.scores(query, key));
        unrolled<2>([&](int r) { own[r].mean *= softmax.fade[r]; });
        eachPlace([&](auto at) { own[at.r].mean += weights[at] * dp[at]; });
      }
      unrolled<2>([&](int r) {
        float sum = softmax.sum(r), mean = across<groupLanes>(own[r].mean, Add()) / sum;
        int row = query + group() + 8 * r;
        if (row >= h.queries) own[r] = {};
        else if (own[r] = {softmax.top[r] + logf(sum), mean}; member() == 0) h.note(notes, row) = own[r];
      });
      for (int col = 0; col < min(dq.cols, h.width); col += tileCols) {
        Strip out = {};
        for (int key = 0; key < h.keysSeen(query); key += tileRows) out.mix(scoreGrads(h, own, dy, query, key), h.ofKeys(all.k, key), col);
        out.give(h.ofQueries(dq, query), col, h.scale);
      }
    }
  });
}

// Here a square has a row for each key, and a column for each query.
KERNEL attentionKeyGrad(Matrix dk, Matrix dv, Matrix notes, Matrix dy, Operands all) {
  withHead(all, {dk, dv, dy}, [&](auto h) {
    for (int key = h.start; key < h.keys; key += h.stride) {
      for (int col = 0; col < h.width; col += tileCols) {
        Strip toKey = {}, toValue = {};
        for (int query = all.causal ? key : 0; query < h.queries; query += tileRows) {
          auto queries = h.ofQueries(all.q, query), grads = h.ofQueries(dy, query);
          Square p = dots(h.ofKeys(all.k, key), queries), ds = dots(h.ofKeys(all.v, key), grads);
          eachPlace([&](auto at) {
            auto note = h.note(notes, query + at.j);
            p[at] = expf(h.score(p[at], query + at.j, key + at.i) - note.logSum), ds[at] = p[at] * (ds[at] - note.mean);
          });
          toValue.mix(p, grads, col);
          toKey.mix(ds, queries, col);
        }
        toKey.give(h.ofKeys(dk, key), col, h.scale);
        toValue.give(h.ofKeys(dv, key), col);
      }
    }
  });
}

// attentionBiasGrad adds the gradient of the position bias to the span's own row of partials, [spans, rows of the bias·heads].
// It has one warp for a head, which takes the tiles in order, so the sums need no atomics.
KERNEL attentionBiasGrad(Matrix partials, Matrix notes, Matrix dy, Operands all) {
  __shared__ float ofWarp[blockWarps][tileRows][tileRows];
  auto& grads = ofWarp[warp()];
  withHead(all, {dy}, [&](auto h) {
    for (int query = 0; query < h.queries; query += tileRows) {
      for (int key = 0; key < h.keysSeen(query); key += tileRows) {
        Square ds = scoreGrads(h, {h.note(notes, query + group()), h.note(notes, query + group() + 8)}, dy, query, key);
        __syncwarp();
        eachPlace([&](auto at) { grads[at.i][at.j] = ds[at]; });
        __syncwarp();
        // A diagonal j − i of the tile has one row of the bias. The lane of the first diagonal with that row sums all that have it.
        int diagonal = lane() - (tileRows - 1), own = h.biasRow(query, key + diagonal);
        if (diagonal < tileRows && (lane() == 0 || h.biasRow(query, key + diagonal - 1) != own)) {
          int col = own * all.heads + h.head;
          float total = partials.get(h.span, col);
          for (; diagonal < tileRows && h.biasRow(query, key + diagonal) == own; diagonal++)
            for (int i = max(0, -diagonal); i < tileRows && i + diagonal < tileRows; i++) total += grads[i][i + diagonal];
          partials.set(h.span, col, total);
        }
      }
    }
  });
}
