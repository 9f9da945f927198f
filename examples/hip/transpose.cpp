// Launches examples/transpose.mlir through the HIP runtime, with the generated header.
// This compiles and runs against a stand-in for the runtime. It has not yet been run on a GPU.
//
//   rr-batch examples/transpose.mlir --target gfx942 -t c-header -t hsaco -o build
//   hipcc -I build examples/hip/transpose.cpp -o build/transpose
//   build/transpose build/transpose.hsaco

#include <hip/hip_runtime_api.h>

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "transpose.h"

// The header's functions give a message, or null.
static void check(const char *error) {
  if (!error) return;
  std::fprintf(stderr, "error: %s\n", error);
  std::exit(2);
}

static void check(hipError_t status) { check(status == hipSuccess ? nullptr : hipGetErrorString(status)); }

static void launch(hipFunction_t kernel, const transpose_args &args, hipStream_t stream) {
  unsigned char kernarg[transpose_kernarg_size];
  uint32_t grid[3];
  check(transpose_pack(&args, kernarg));
  check(transpose_grid(&args, grid));

  size_t size = sizeof kernarg;
  void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, kernarg, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
  check(hipModuleLaunchKernel(kernel, grid[0], grid[1], grid[2], transpose_workgroup_size_x, transpose_workgroup_size_y,
                              transpose_workgroup_size_z, 0, stream, nullptr, extra));
}

int main(int argc, char **argv) {
  if (argc != 2) check("give the path of transpose.hsaco");
  hipModule_t module;
  hipFunction_t kernel;
  check(hipModuleLoad(&module, argv[1]));
  check(hipModuleGetFunction(&kernel, module, transpose_kernel_name()));

  const uint32_t rows = 30, cols = 33;
  std::vector<float> input(rows * cols), output(rows * cols);
  std::iota(input.begin(), input.end(), 1.0f);
  const size_t bytes = input.size() * sizeof(float);
  void *src, *dst;
  check(hipMalloc(&src, bytes));
  check(hipMalloc(&dst, bytes));

  check(hipMemcpy(src, input.data(), bytes, hipMemcpyHostToDevice));
  launch(kernel, {src, dst, rows, cols}, nullptr);
  check(hipMemcpy(output.data(), dst, bytes, hipMemcpyDeviceToHost));

  check(hipFree(src));
  check(hipFree(dst));
  check(hipModuleUnload(module));

  int wrong = 0;
  for (uint32_t i = 0; i < rows * cols; ++i) wrong += output[i % cols * rows + i / cols] != input[i];
  std::printf("%d of %u elements are wrong\n", wrong, rows * cols);
  return wrong != 0;
}
