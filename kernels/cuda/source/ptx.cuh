// The instructions that CUDA C++ reaches only through system headers. The tests' shim has its own versions.
#pragma once
#ifdef __CUDACC__

#define OUT_OF_LINE __noinline__

// round16 returns the bits of the nearest bf16, with ties to even.
inline unsigned short round16(float x) {
  unsigned short rounded;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(rounded) : "f"(x));
  return rounded;
}

// mma adds a·b to c. Lane 4g + m holds
//   of a, [16, 8]: (g, m), (g + 8, m), (g, m + 4) and (g + 8, m + 4);
//   of b, [8, 8]: (m, g) and (m + 4, g);
//   of c, [16, 8]: (g, 2m), (g, 2m + 1), (g + 8, 2m) and (g + 8, 2m + 1).
inline void mma(float (&c)[4], const float (&a)[4], const float (&b)[2]) {
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
               : "r"(__float_as_uint(a[0])), "r"(__float_as_uint(a[1])), "r"(__float_as_uint(a[2])), "r"(__float_as_uint(a[3])),
                 "r"(__float_as_uint(b[0])), "r"(__float_as_uint(b[1])));
}

#endif
