#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <utility>

#include "memory/heap.hpp"

namespace parvi {

// A growable array whose growth can fail, leaving it unchanged. std::vector would abort the module.
// An operation that must be all or nothing reserves first and then uses push_reserved.
template <typename T>
class Vector {
 public:
  Vector() = default;
  Vector(const Vector&) = delete;
  Vector& operator=(const Vector&) = delete;
  Vector(Vector&& other) noexcept { swap(other); }
  Vector& operator=(Vector&& other) noexcept {
    Vector(std::move(other)).swap(*this);
    return *this;
  }
  ~Vector() {
    clear();
    heap_release(static_cast<void*>(data_));
  }

  // Leaves room to spare, so that growing one element at a time takes linear time.
  [[nodiscard]] bool reserve(std::size_t count) {
    return count <= capacity_ || grow(std::max(count, std::min(kMaxCount, roomier_capacity())));
  }

  [[nodiscard]] bool reserve_exactly(std::size_t count) { return count <= capacity_ || grow(count); }

  // New elements are copies of `fill`, or value-initialised without one.
  template <typename... Fill>
  [[nodiscard]] bool resize(std::size_t count, const Fill&... fill) {
    if (!reserve(count)) return false;
    truncate(count);
    for (std::size_t i = size_; i < count; ++i) std::construct_at(data_ + i, fill...);
    size_ = static_cast<std::uint32_t>(count);
    return true;
  }

  [[nodiscard]] bool push(T value) {
    if (!reserve(size_ + std::size_t{1})) return false;
    push_reserved(std::move(value));
    return true;
  }

  void push_reserved(T value) {
    assert(size_ < capacity_);
    std::construct_at(data_ + size_++, std::move(value));
  }

  void insert_reserved(std::uint32_t index, T value) {
    push_reserved(std::move(value));
    std::rotate(begin() + index, end() - 1, end());
  }

  void erase(std::uint32_t index) {
    std::move(begin() + index + 1, end(), begin() + index);
    truncate(size_ - 1);
  }

  T pop() {
    T last = std::move(back());
    truncate(size_ - 1);
    return last;
  }

  void truncate(std::size_t count) {
    if (count >= size_) return;
    std::destroy(data_ + count, data_ + size_);
    size_ = static_cast<std::uint32_t>(count);
  }

  void clear() { truncate(0); }

  void swap(Vector& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::uint32_t capacity() const { return capacity_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] T* begin() { return data_; }
  [[nodiscard]] T* end() { return data_ + size_; }
  [[nodiscard]] const T* begin() const { return data_; }
  [[nodiscard]] const T* end() const { return data_ + size_; }
  [[nodiscard]] T& back() { return (*this)[size_ - 1]; }

  T& operator[](std::uint32_t index) {
    assert(index < size_);
    return data_[index];
  }
  const T& operator[](std::uint32_t index) const {
    assert(index < size_);
    return data_[index];
  }

 private:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer.
  static constexpr std::size_t kElementBytes = sizeof(T);
  static constexpr std::size_t kMaxCount = std::numeric_limits<std::int32_t>::max() / kElementBytes;

  [[nodiscard]] std::size_t roomier_capacity() const { return std::size_t{capacity_} + (capacity_ / 2) + 4; }

  [[gnu::noinline]] bool grow(std::size_t wanted) {
    if (wanted > kMaxCount) return false;
    auto* grown = static_cast<T*>(heap_allocate(wanted * kElementBytes));
    if (grown == nullptr) return false;
    std::uninitialized_move(begin(), end(), grown);
    std::destroy(begin(), end());
    heap_release(static_cast<void*>(data_));
    data_ = grown;
    capacity_ = static_cast<std::uint32_t>(wanted);
    return true;
  }

  T* data_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
};

}  // namespace parvi
