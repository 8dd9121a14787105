#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace traxlab::sim {

/// Keeps `items` sorted from `first` on. It costs a step for each item that is overtaken: for
/// things that come nearly in order, far less than a heap would.
template <class T, class Less = std::less<>>
void insert_from_back(std::vector<T>& items, std::size_t first, const T& item, Less less = {}) {
  items.emplace_back();
  T* const begin = items.data() + first;
  T* place = &items.back();
  for (; place != begin && less(item, place[-1]); --place) *place = place[-1];
  *place = item;
}

/// A priority queue, least first, for things that come nearly in order of time.
template <class T, class Less = std::less<>>
class TimeQueue {
 public:
  bool empty() const { return first_ == items_.size(); }
  const T& top() const { return items_[first_]; }

  void push(const T& item) { insert_from_back(items_, first_, item, Less()); }

  void pop() {
    constexpr std::size_t kWorthMoving = 16;
    if (++first_ < kWorthMoving || 2 * first_ < items_.size()) return;
    items_.erase(items_.begin(), items_.begin() + static_cast<std::ptrdiff_t>(first_));
    first_ = 0;
  }

 private:
  std::vector<T> items_;
  std::size_t first_ = 0;
};

}  // namespace traxlab::sim
