// The product's own kernels, compiled for the CPU.
#include <map>
#include <tuple>

#include "shim.h"

#include "../../source/kernels.cu"

namespace {

void check(auto) {}

template <class T>
void check(T* pointer) {
  require(uintptr_t(pointer) % alignof(T) == 0, "a pointer is aligned");
  requireMemory(pointer, 0);
}

void check(Matrix m) {
  require(m.rows >= 0 && m.cols >= 0 && (m.rows <= 1 || m.stride >= m.cols), "a matrix's rows do not overlap");
  if (m.rows > 0 && m.cols > 0) requireMemory(m.data, m.at(m.rows - 1, m.cols) - m.data);
}

void check(Operands all) {
  for (Matrix m : {all.q, all.k, all.v, all.spans, all.keyRows, all.bias}) check(m);
}

// unpack lays the parameters out as the GPU does, each at a multiple of its alignment.
template <class... Parameter>
std::tuple<Parameter...> unpack(void (*)(Parameter...), const char* buffer, size_t size) {
  std::tuple<Parameter...> all;
  size_t offset = 0;
  auto next = [&]<class T>(T& parameter) {
    offset = (offset + alignof(T) - 1) / alignof(T) * alignof(T);
    require(offset + sizeof parameter <= size, "the parameters are all there");
    std::memcpy(&parameter, buffer + offset, sizeof parameter);
    check(parameter);
    offset += sizeof parameter;
  };
  std::apply([&](auto&... parameter) { (next(parameter), ...); }, all);
  require(offset == size, "there are no more parameters than the kernel has");
  return all;
}

template <auto kernel>
void launch(Dim3 grid, Dim3 block, const char* buffer, size_t size) {
  require(block.x == blockThreads, "a block has the size that the kernels expect");
  auto parameters = unpack(kernel, buffer, size);
  shim::runGrid(grid, block, [&] { std::apply(kernel, parameters); });
}

}  // namespace

Kernel findKernel(const std::string& name) {
#define NAMED(kernel) {#kernel, launch<kernel>}
  static std::map<std::string, Kernel> kernels = {
      NAMED(activate), NAMED(activateGrad), NAMED(adam), NAMED(addPositions), NAMED(attention), NAMED(attentionBiasGrad),
      NAMED(attentionKeyGrad), NAMED(attentionQueryGrad), NAMED(biasGrad), NAMED(crossEntropy), NAMED(direction), NAMED(dropout),
      NAMED(gather), NAMED(gatherGrad), NAMED(gatherInt8), NAMED(layerNorm), NAMED(layerNormGrad), NAMED(layerNormWeightGrad),
      NAMED(longestSpan), NAMED(lstmStep), NAMED(lstmStepGrad), NAMED(scale), NAMED(scatter), NAMED(sumSquares), NAMED(topK), NAMED(total),
  };
  return kernels[name];
}
