#ifndef RR_HELPERS_1
#define RR_HELPERS_1

/* Every value is a uint64_t, extended by its type's sign, because unsigned arithmetic is never undefined. */

static inline uint64_t rr_less(uint64_t a, uint64_t b) { return a < b; }
static inline uint64_t rr_equal(uint64_t a, uint64_t b) { return a == b; }
static inline uint64_t rr_select(uint64_t condition, uint64_t a, uint64_t b) { return condition ? a : b; }
static inline uint64_t rr_div(uint64_t a, uint64_t b) { return b ? a / b : 0; }
static inline uint64_t rr_rem(uint64_t a, uint64_t b) { return b ? a % b : 0; }

static inline uint64_t rr_sign(uint64_t a) { return 0 - (a >> 63); }
static inline uint64_t rr_times_sign(uint64_t a, uint64_t of) { return (a ^ rr_sign(of)) - rr_sign(of); }
static inline uint64_t rr_abs(uint64_t a) { return rr_times_sign(a, a); }
static inline uint64_t rr_less_signed(uint64_t a, uint64_t b) { return rr_sign(a) != rr_sign(b) ? a > b : a < b; }
static inline uint64_t rr_div_signed(uint64_t a, uint64_t b) { return rr_times_sign(rr_div(rr_abs(a), rr_abs(b)), a ^ b); }
static inline uint64_t rr_rem_signed(uint64_t a, uint64_t b) { return rr_times_sign(rr_rem(rr_abs(a), rr_abs(b)), a); }
static inline uint64_t rr_shr_signed(uint64_t a, uint64_t n) { return ((a ^ rr_sign(a)) >> n) ^ rr_sign(a); }

static inline uint64_t rr_mul_hi(uint64_t a, uint64_t b) {
  uint64_t half = 0xFFFFFFFFu;
  uint64_t middle = (a >> 32) * (b & half) + ((a & half) * (b & half) >> 32);
  return (a >> 32) * (b >> 32) + (middle >> 32) + (((a & half) * (b >> 32) + (middle & half)) >> 32);
}

static inline uint64_t rr_mul_hi_signed(uint64_t a, uint64_t b) {
  return rr_mul_hi(a, b) - (rr_sign(a) & b) - (rr_sign(b) & a);
}

/* (a << bits) / b, or 0 unless a < b. */
static inline uint64_t rr_div_wide(uint64_t a, uint64_t b, int bits) {
  uint64_t quotient = 0;
  if (a >= b) return 0;
  if (bits <= 32) return (a << bits) / b;
  for (; bits; --bits) {
    uint64_t fits = a >= b - a;
    a += fits ? a - b : a;
    quotient += quotient + fits;
  }
  return quotient;
}

static inline uint64_t rr_bit_width(uint64_t a) {
  uint64_t width = 0, step;
  for (step = 32; step; step >>= 1)
    if (a >> width >> step) width += step;
  return width + (a != 0);
}

/* A float is its bits, and there is one NaN. `volatile` rounds each result, and keeps a product out of an fma. */

static inline double rr_f32(uint64_t bits) {
  uint32_t word = bits & 0xFFFFFFFFu;
  float number;
  memcpy(&number, &word, 4);
  return (double)number;
}

static inline double rr_f64(uint64_t bits) {
  double number;
  memcpy(&number, &bits, 8);
  return number;
}

static inline uint64_t rr_f32_bits(float number) {
  volatile float rounded = number;
  uint32_t bits;
  number = rounded;
  memcpy(&bits, &number, 4);
  return (bits & 0x7FFFFFFFu) > 0x7F800000u ? 0x7FC00000u : bits;
}

static inline uint64_t rr_f64_bits(double number) {
  volatile double rounded = number;
  uint64_t bits;
  number = rounded;
  memcpy(&bits, &number, 8);
  return bits << 1 > UINT64_C(0x7FF) << 53 ? UINT64_C(0x7FF8) << 48 : bits;
}

static inline int64_t rr_int64(uint64_t a) { return a >> 63 ? -(int64_t)~a - 1 : (int64_t)a; }
static inline double rr_float_div(double a, double b) { return a / b; }
static inline double rr_float_min(double a, double b) { return a <= b || b != b ? a : b; }
static inline double rr_float_max(double a, double b) { return a >= b || b != b ? a : b; }

static inline double rr_float_trunc(double a) {
  if (a > -1 && a < 1) return a * 0;
  return a > -1e18 && a < 1e18 ? (double)(int64_t)a : a;
}

/* Truncates, saturates at `low` and `high`, and takes NaN to 0. */
static inline uint64_t rr_to_integer(double number, uint64_t low, uint64_t high) {
  if (number >= (double)high) return high;
  if (number <= (double)rr_int64(low)) return low;
  return number > 0 ? (uint64_t)number : number < 0 ? 0 - (uint64_t)-number : 0;
}

static inline void rr_put(void *kernarg, size_t offset, size_t size, uint64_t value) {
  size_t i;
  for (i = 0; i < size; ++i) ((unsigned char *)kernarg)[offset + i] = (unsigned char)(value >> 8 * i & 0xFF);
}

#endif
