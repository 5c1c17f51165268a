#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace twinpipe::obj {

/// Numbers distinct keys from 0, in the order of their first use. An open-addressed table, because a large mesh looks
/// up millions of corners and a node for each would cost more than parsing them.
class Numbering {
 public:
  using Key = std::array<std::uint32_t, 3>;

  std::uint32_t number_of(const Key& key) {
    if (2 * keys_.size() >= slots_.size()) grow();
    std::uint32_t& slot = slot_of(key);
    if (slot == vacant) {
      slot = static_cast<std::uint32_t>(keys_.size());
      keys_.push_back(key);
    }
    return slot;
  }

 private:
  static constexpr std::uint32_t vacant = 0xFFFFFFFF;

  std::uint32_t& slot_of(const Key& key) {
    std::uint64_t hash = 0;
    for (const std::uint32_t part : key) hash = (hash + part) * 0x9E3779B97F4A7C15;  // 2^64 / the golden ratio.
    std::size_t place = hash >> (64 - bits_);
    while (slots_[place] != vacant && keys_[slots_[place]] != key) place = (place + 1) & (slots_.size() - 1);
    return slots_[place];
  }

  void grow() {
    bits_ += 2;
    slots_.assign(std::size_t{1} << bits_, vacant);
    for (std::uint32_t number = 0; number < keys_.size(); ++number) slot_of(keys_[number]) = number;
  }

  int bits_ = 2;
  std::vector<std::uint32_t> slots_;
  std::vector<Key> keys_;
};

}  // namespace twinpipe::obj
