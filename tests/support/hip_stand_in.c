/* The C side of hip.py. HIP's own header declares these functions, so the compiler checks their parameters, and it
 * gives the structures and constants. Each hands its arguments to the method of the same name. */

#include <hip/hip_runtime_api.h>
#include <stdint.h>
#include <string.h>

int (*handler)(const char *name, const uint64_t *arguments, size_t count);

#define U(value) ((uint64_t)(value))
#define HANDLE(...) \
  ((hipError_t)handler(__func__, (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)))

const char *hipGetErrorString(hipError_t status) {
  switch (status) {
    case hipErrorInvalidValue: return "invalid value";
    case hipErrorNoDevice: return "no device";
    case hipErrorNoBinaryForGpu: return "no binary for the GPU";
    case hipErrorInvalidHandle: return "invalid handle";
    case hipErrorNotFound: return "not found";
    case hipErrorNotReady: return "not ready";
    case hipErrorLaunchFailure: return "launch failure";
    default: return "unknown";
  }
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
  memset(properties, 0x67, sizeof *properties);
  return HANDLE(U(properties->name), U(properties->gcnArchName), U(device));
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
                                 unsigned bz, unsigned shared, hipStream_t stream, void **parameters, void **extra) {
  if (shared || parameters || extra[0] != HIP_LAUNCH_PARAM_BUFFER_POINTER || extra[2] != HIP_LAUNCH_PARAM_BUFFER_SIZE ||
      extra[4] != HIP_LAUNCH_PARAM_END)
    return hipErrorInvalidValue;
  return HANDLE(U(function), gx, gy, gz, bx, by, bz, U(stream), U(extra[1]), *(size_t *)extra[3]);
}

hipError_t hipMemcpy(void *to, const void *from, size_t size, hipMemcpyKind kind) {
  int within = kind == hipMemcpyDeviceToDevice;
  return HANDLE(U(to), U(from), size, within || kind == hipMemcpyHostToDevice, within || kind == hipMemcpyDeviceToHost);
}

hipError_t hipGetDevice(int *device) { return HANDLE(U(device)); }
hipError_t hipModuleLoadData(hipModule_t *module, const void *image) { return HANDLE(U(module), U(image)); }
hipError_t hipModuleLoad(hipModule_t *module, const char *path) { return HANDLE(U(module), U(path)); }
hipError_t hipModuleUnload(hipModule_t module) { return HANDLE(U(module)); }
hipError_t hipModuleGetFunction(hipFunction_t *f, hipModule_t m, const char *name) { return HANDLE(U(f), U(m), U(name)); }
hipError_t hipMalloc(void **pointer, size_t size) { return HANDLE(U(pointer), size); }
hipError_t hipFree(void *pointer) { return HANDLE(U(pointer)); }
hipError_t hipEventCreate(hipEvent_t *event) { return HANDLE(U(event)); }
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) { return HANDLE(U(event), U(stream)); }
hipError_t hipEventSynchronize(hipEvent_t event) { return HANDLE(U(event)); }
hipError_t hipEventElapsedTime(float *ms, hipEvent_t start, hipEvent_t stop) { return HANDLE(U(ms), U(start), U(stop)); }
hipError_t hipEventDestroy(hipEvent_t event) { return HANDLE(U(event)); }
