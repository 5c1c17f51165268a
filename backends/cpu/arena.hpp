#pragma once

#include <span>
#include <vector>

#include "twinpipe/backends/host/host_memory.hpp"

namespace twinpipe::cpu {

/// Memory for one batch, freed all at once and kept for the next.
class Arena {
 public:
  /// Uninitialised.
  template <class T>
  T* allocate(std::size_t count, std::size_t alignment = alignof(T)) {
    static_assert(std::is_trivially_destructible_v<T>);
    return static_cast<T*>(allocate_bytes(count * sizeof(T), alignment));
  }

  template <class T>
  std::span<T> copy(std::span<const T> values) {
    T* copied = allocate<T>(values.size());
    std::uninitialized_copy(values.begin(), values.end(), copied);
    return {copied, values.size()};
  }

  std::size_t bytes_in_use() const { return bytes_in_use_; }
  void reset();

 private:
  void* allocate_bytes(std::size_t size, std::size_t alignment);

  std::vector<HostMemory> blocks_;
  void* free_ = nullptr;
  std::size_t free_bytes_ = 0;
  std::size_t bytes_in_use_ = 0;
};

}  // namespace twinpipe::cpu
