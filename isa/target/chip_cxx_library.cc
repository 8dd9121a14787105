// The few parts of libc++'s containers, smart pointers and strings that are not in its headers.
#include <cstdio>
#include <memory>
#include <string>
#include <unordered_map>

namespace {

template <class Number>
std::string print(const char* format, Number value) {
  std::string text(std::snprintf(nullptr, 0, format, value), ' ');
  std::snprintf(text.data(), text.size() + 1, format, value);
  return text;
}

bool is_prime(size_t number) {
  for (size_t divisor = 2; divisor <= number / divisor; ++divisor) {
    if (number % divisor == 0) return false;
  }
  return number >= 2;
}

}  // namespace

_LIBCPP_BEGIN_NAMESPACE_STD

__shared_count::~__shared_count() = default;
__shared_weak_count::~__shared_weak_count() = default;
const void* __shared_weak_count::__get_deleter(const type_info&) const noexcept { return nullptr; }

// The count is of the weak owners but one.
void __shared_weak_count::__release_weak() noexcept {
  if (__shared_weak_owners_-- == 0) __on_zero_shared_weak();
}

// The count is of the owners but one.
__shared_weak_count* __shared_weak_count::lock() noexcept {
  if (__shared_owners_ < 0) return nullptr;
  ++__shared_owners_;
  return this;
}

// A hash table's bucket count: the least prime that is not below `count`, or 0 for 0.
size_t __next_prime(size_t count) {
  while (count != 0 && !is_prime(count)) ++count;
  return count;
}

string to_string(int value) { return print("%d", value); }
string to_string(unsigned value) { return print("%u", value); }
string to_string(long value) { return print("%ld", value); }
string to_string(unsigned long value) { return print("%lu", value); }
string to_string(long long value) { return print("%lld", value); }
string to_string(unsigned long long value) { return print("%llu", value); }
string to_string(float value) { return print("%f", static_cast<double>(value)); }
string to_string(double value) { return print("%f", value); }

// Only libc++ 14 can be told to leave these to the program.
#if _LIBCPP_VERSION >= 150000
template class basic_string<char>;
template string operator+(const char*, const string&);
#endif

_LIBCPP_END_NAMESPACE_STD
