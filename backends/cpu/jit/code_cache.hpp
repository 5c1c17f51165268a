#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace twinpipe::cpu {

/// Machine code on disk, under keys that are hex digests. Any number of threads and processes may share a folder.
/// Whatever goes wrong, such as a damaged entry or a full disk, only means that an entry is absent.
class CodeCache {
 public:
  /// The first write makes the folder. It is not used if it is another user's, or if others can write to it. Past
  /// `max_bytes`, the entries that were used longest ago are removed.
  CodeCache(std::string folder, std::size_t max_bytes) noexcept : folder_(std::move(folder)), max_bytes_(max_bytes) {}

  std::optional<std::vector<std::byte>> read(std::string_view key) const noexcept;
  void write(std::string_view key, std::span<const std::byte> code) const noexcept;

 private:
  std::string folder_;
  std::size_t max_bytes_;
};

inline constexpr std::size_t max_code_cache_bytes = std::size_t{64} << 20;

// The user's cache: $XDG_CACHE_HOME/twinpipe, else $HOME/.cache/twinpipe, else none.

std::optional<std::vector<std::byte>> read_cached_code(std::string_view key) noexcept;
void write_cached_code(std::string_view key, std::span<const std::byte> code) noexcept;

}  // namespace twinpipe::cpu
