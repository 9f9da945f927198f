/* Stands in for the HIP runtime: it runs nothing, and appends each call to the file $HIP_RECORD as a line of JSON.
 * HIP's own header declares these functions, so the compiler checks their parameters. */

#include <hip/hip_runtime_api.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static hipError_t record(const char *format, ...) {
  FILE *file = fopen(getenv("HIP_RECORD"), "a");
  va_list values;
  va_start(values, format);
  vfprintf(file, format, values);
  va_end(values);
  fclose(file);
  return hipSuccess;
}

static void record_bytes(const char *name, const void *data, size_t size) {
  char *text = calloc(2 * size + 1, 1);
  for (size_t i = 0; i < size; ++i) sprintf(text + 2 * i, "%02x", ((const unsigned char *)data)[i]);
  record(", \"%s\": \"%s\"}\n", name, text);
  free(text);
}

const char *hipGetErrorString(hipError_t status) { return status == hipErrorNoDevice ? "no device" : "invalid"; }

hipError_t hipGetDevice(int *device) {
  *device = getenv("HIP_DEVICE") ? atoi(getenv("HIP_DEVICE")) : 0;
  return *device < 0 ? hipErrorNoDevice : hipSuccess;
}

hipError_t hipModuleLoadData(hipModule_t *module, const void *image) {
  /* The section headers end an ELF file. */
  uint64_t headers;
  uint16_t count;
  memcpy(&headers, (const char *)image + 0x28, 8);
  memcpy(&count, (const char *)image + 0x3C, 2);
  *module = (hipModule_t)0x100000000;
  record("{\"call\": \"load\"");
  record_bytes("image", image, headers + 64 * count);
  return hipSuccess;
}

hipError_t hipModuleLoad(hipModule_t *module, const char *path) {
  *module = (hipModule_t)0x100000000;
  return record("{\"call\": \"load\", \"path\": \"%s\"}\n", path);
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name) {
  *function = (hipFunction_t)strdup(name);
  return module == (hipModule_t)0x100000000 ? hipSuccess : hipErrorInvalidValue;
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
                                 unsigned bz, unsigned shared, hipStream_t stream, void **parameters, void **extra) {
  if (shared || parameters || extra[0] != HIP_LAUNCH_PARAM_BUFFER_POINTER || extra[2] != HIP_LAUNCH_PARAM_BUFFER_SIZE ||
      extra[4] != HIP_LAUNCH_PARAM_END)
    return hipErrorInvalidValue;
  record("{\"call\": \"launch\", \"kernel\": \"%s\", \"grid\": [%u, %u, %u], \"block\": [%u, %u, %u], \"stream\": %zu",
         (const char *)function, gx, gy, gz, bx, by, bz, (size_t)stream);
  record_bytes("kernarg", extra[1], *(size_t *)extra[3]);
  return hipSuccess;
}

hipError_t hipMalloc(void **pointer, size_t size) {
  *pointer = calloc(size, 1);
  return record("{\"call\": \"malloc\", \"address\": %zu}\n", (size_t)*pointer);
}

hipError_t hipMemcpy(void *to, const void *from, size_t size, hipMemcpyKind kind) {
  memcpy(to, from, size);
  return hipSuccess;
}

hipError_t hipFree(void *pointer) {
  free(pointer);
  return hipSuccess;
}

hipError_t hipModuleUnload(hipModule_t module) { return hipSuccess; }
