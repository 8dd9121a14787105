#pragma once

#include <bit>
#include <cstdint>

namespace traxlab::sim {

/// A number from the machine's description that is divided by for every request. Those are mostly
/// powers of two, and a shift takes the host a tenth of the time of a division or less.
class Divisor {
 public:
  explicit Divisor(std::uint64_t value)
      : value_(value), shift_(std::has_single_bit(value) ? std::countr_zero(value) : -1) {}

  std::uint64_t value() const { return value_; }

  friend std::uint64_t operator/(std::uint64_t dividend, const Divisor& divisor) {
    return divisor.shift_ >= 0 ? dividend >> divisor.shift_ : dividend / divisor.value_;
  }
  friend std::uint64_t operator%(std::uint64_t dividend, const Divisor& divisor) {
    return dividend - dividend / divisor * divisor.value_;
  }

 private:
  std::uint64_t value_;
  int shift_;
};

}  // namespace traxlab::sim
