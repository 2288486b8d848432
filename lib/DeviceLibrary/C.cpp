// The routines of C's library, C++'s ABI and OpenMP that kernels may call, and
// that neither Clang's headers nor the compiler provide.

using Size = __SIZE_TYPE__;
using Byte = unsigned char;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

void *malloc(Size bytes);
void free(void *address);
int printf(const char *format, ...);

void *memcpy(void *to, const void *from, Size bytes) {
  return __builtin_memcpy(to, from, bytes);
}

void *memmove(void *to, const void *from, Size bytes) {
  return __builtin_memmove(to, from, bytes);
}

void *memset(void *to, int value, Size bytes) {
  return __builtin_memset(to, value, bytes);
}

int memcmp(const Byte *left, const Byte *right, Size bytes) {
  for (Size index = 0; index < bytes; ++index)
    if (left[index] != right[index])
      return left[index] - right[index];
  return 0;
}

const Byte *memchr(const Byte *bytes, int wanted, Size count) {
  for (Size index = 0; index < count; ++index)
    if (bytes[index] == static_cast<Byte>(wanted))
      return bytes + index;
  return nullptr;
}

Size strnlen(const Byte *text, Size limit) {
  Size length = 0;
  while (length < limit && text[length])
    ++length;
  return length;
}

Size strlen(const Byte *text) { return strnlen(text, __SIZE_MAX__); }

int strncmp(const Byte *left, const Byte *right, Size limit) {
  for (Size index = 0; index < limit; ++index)
    if (left[index] != right[index] || !left[index])
      return left[index] - right[index];
  return 0;
}

int strcmp(const Byte *left, const Byte *right) {
  return strncmp(left, right, __SIZE_MAX__);
}

Byte *strcpy(Byte *to, const Byte *from) {
  memcpy(to, from, strlen(from) + 1);
  return to;
}

Byte *strncpy(Byte *to, const Byte *from, Size bytes) {
  Size length = strnlen(from, bytes);
  memcpy(to, from, length);
  memset(to + length, 0, bytes - length);
  return to;
}

Byte *strncat(Byte *to, const Byte *from, Size limit) {
  Size start = strlen(to), length = strnlen(from, limit);
  memcpy(to + start, from, length);
  to[start + length] = 0;
  return to;
}

Byte *strcat(Byte *to, const Byte *from) {
  return strncat(to, from, __SIZE_MAX__);
}

const Byte *strchr(const Byte *text, int wanted) {
  return memchr(text, wanted, strlen(text) + 1);
}

const Byte *strrchr(const Byte *text, int wanted) {
  for (Size index = strlen(text) + 1; index-- > 0;)
    if (text[index] == static_cast<Byte>(wanted))
      return text + index;
  return nullptr;
}

const Byte *strstr(const Byte *text, const Byte *wanted) {
  for (Size length = strlen(wanted); strncmp(text, wanted, length) != 0; ++text)
    if (!*text)
      return nullptr;
  return text;
}

static Size measure(const Byte *text, const Byte *set, bool isMember) {
  Size length = 0;
  while (text[length] && (strchr(set, text[length]) != nullptr) == isMember)
    ++length;
  return length;
}

Size strspn(const Byte *text, const Byte *set) {
  return measure(text, set, true);
}

Size strcspn(const Byte *text, const Byte *set) {
  return measure(text, set, false);
}

const Byte *strpbrk(const Byte *text, const Byte *set) {
  text += strcspn(text, set);
  return *text ? text : nullptr;
}

double creal(_Complex double z) { return __real__ z; }
double cimag(_Complex double z) { return __imag__ z; }
float crealf(_Complex float z) { return __real__ z; }
float cimagf(_Complex float z) { return __imag__ z; }

_Complex double cproj(_Complex double z) {
  if (__builtin_isinf(__real__ z) || __builtin_isinf(__imag__ z))
    return {__builtin_inf(), __builtin_copysign(0, __imag__ z)};
  return z;
}
_Complex float cprojf(_Complex float z) {
  return static_cast<_Complex float>(cproj(z));
}

double nan(const char * /*payload*/) { return __builtin_nan(""); }
float nanf(const char * /*payload*/) { return __builtin_nanf(""); }

int puts(const char *text) { return printf("%s\n", text); }

int putchar(int character) {
  return printf("%c", character) < 0 ? -1 : static_cast<Byte>(character);
}

void *calloc(Size count, Size size) {
  Size bytes = 0;
  void *address =
      __builtin_mul_overflow(count, size, &bytes) ? nullptr : malloc(bytes);
  return address ? memset(address, 0, bytes) : nullptr;
}

// Every allocator is the heap. What `malloc` gave comes before each block.

void *omp_aligned_alloc(Size alignment, Size bytes, Size /*allocator*/) {
  constexpr Size kLeastAlignment = 16;
  alignment = alignment < kLeastAlignment ? kLeastAlignment : alignment;
  if (bytes == 0 || bytes + alignment < bytes)
    return nullptr;
  auto *whole = static_cast<Byte *>(malloc(bytes + alignment));
  if (!whole)
    return nullptr;
  Byte *block =
      whole + (alignment - (reinterpret_cast<Size>(whole) % alignment));
  reinterpret_cast<void **>(block)[-1] = whole;
  return block;
}

void *omp_alloc(Size bytes, Size allocator) {
  return omp_aligned_alloc(1, bytes, allocator);
}

void *omp_aligned_calloc(Size alignment, Size count, Size size,
                         Size allocator) {
  Size bytes = 0;
  void *address = __builtin_mul_overflow(count, size, &bytes)
                      ? nullptr
                      : omp_aligned_alloc(alignment, bytes, allocator);
  return address ? memset(address, 0, bytes) : nullptr;
}

void *omp_calloc(Size count, Size size, Size allocator) {
  return omp_aligned_calloc(1, count, size, allocator);
}

void omp_free(void *block, Size /*allocator*/) {
  if (block)
    free(static_cast<void **>(block)[-1]);
}

// The guard of a static local. Clang reads its first byte, and the word after
// that is a lock.

static constexpr int kDeviceScope = __MEMORY_SCOPE_DEVICE;

void __cxa_guard_abort(int *guard) {
  __scoped_atomic_store_n(guard + 1, 0, __ATOMIC_RELEASE, kDeviceScope);
}

int __cxa_guard_acquire(int *guard) {
  while (
      __scoped_atomic_exchange_n(guard + 1, 1, __ATOMIC_ACQUIRE, kDeviceScope))
    ;
  if (!__scoped_atomic_load_n(reinterpret_cast<Byte *>(guard), __ATOMIC_ACQUIRE,
                              kDeviceScope))
    return 1;
  __cxa_guard_abort(guard);
  return 0;
}

void __cxa_guard_release(int *guard) {
  __scoped_atomic_store_n(reinterpret_cast<Byte *>(guard), 1, __ATOMIC_RELEASE,
                          kDeviceScope);
  __cxa_guard_abort(guard);
}

// A static local is never destroyed.

int __cxa_atexit(void (* /*destructor*/)(void *), void * /*object*/,
                 void * /*library*/) {
  return 0;
}
void *__dso_handle;

// libstdc++'s variables.
char __libc_single_threaded;
char nothrow asm("_ZSt7nothrow");

} // extern "C"

namespace std {
// NOLINTNEXTLINE(bugprone-std-namespace-modification)
enum class align_val_t : Size {};
} // namespace std
// NOLINTEND(readability-identifier-naming)

void *operator new(Size bytes, std::align_val_t alignment) {
  return omp_aligned_alloc(Size(alignment), bytes ? bytes : 1, 0);
}
void *operator new[](Size bytes, std::align_val_t alignment) {
  return operator new(bytes, alignment);
}
void operator delete(void *block, std::align_val_t) noexcept {
  omp_free(block, 0);
}
void operator delete[](void *block, std::align_val_t) noexcept {
  omp_free(block, 0);
}
void operator delete(void *block, Size, std::align_val_t) noexcept {
  omp_free(block, 0);
}
void operator delete[](void *block, Size, std::align_val_t) noexcept {
  omp_free(block, 0);
}
