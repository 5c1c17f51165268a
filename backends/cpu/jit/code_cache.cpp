#include "twinpipe/backends/cpu/jit/code_cache.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <random>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

// An entry is the file KEY.code: the code, and then a checksum of key and code. Files are opened through the folder's
// descriptor, so the folder that was checked is the one that is used. Nothing takes a lock, which a stopped process
// could hold for ever.
namespace twinpipe::cpu {
namespace {

constexpr std::string_view entry_suffix = ".code";
constexpr std::string_view temporary_suffix = ".tmp";
constexpr std::chrono::hours abandoned_after{1};
constexpr std::size_t block_bytes = 4096;  ///< Sizes count in whole blocks, as they do on the disk.

using Checksum = std::array<std::byte, 8>;
using Status = struct stat;

std::size_t blocks_of(std::size_t bytes) { return (bytes + block_bytes - 1) / block_bytes; }

/// 64-bit FNV-1a. It is against accidents; the folder's permissions are against other users.
Checksum checksum_of(std::string_view key, std::span<const std::byte> code) {
  const std::size_t size = code.size();
  std::uint64_t hash = 0xCBF29CE484222325;
  const std::array<std::span<const std::byte>, 3> parts{std::as_bytes(std::span(key)),
                                                        std::as_bytes(std::span(&size, 1)), code};
  for (const std::span<const std::byte> part : parts) {
    for (const std::byte byte : part) hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001B3;
  }
  return std::bit_cast<Checksum>(hash);
}

bool is_digest(std::string_view key) {
  return !key.empty() && key.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

std::string entry_name(std::string_view key) { return std::string(key).append(entry_suffix); }

/// An open file or folder. If it could not be opened, each operation fails.
class File {
 public:
  File(int folder, const std::string& name, int flags)
      : descriptor_(openat(folder, name.c_str(), flags | O_CLOEXEC | O_NONBLOCK, S_IRUSR | S_IWUSR)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  int descriptor() const { return descriptor_; }

  /// Empty unless the file is this user's, and no other can write to it.
  std::optional<std::size_t> size_if_private() const {
    Status status{};
    if (fstat(descriptor_, &status) != 0) return std::nullopt;
    if (status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) return std::nullopt;
    return status.st_size;
  }

  bool read_all(std::span<std::byte> bytes) const { return transfer_all(::read, bytes); }
  bool write_all(std::span<const std::byte> bytes) const { return transfer_all(::write, bytes); }

 private:
  template <class Transfer, class Bytes>
  bool transfer_all(Transfer transfer, Bytes bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = transfer(descriptor_, bytes.data(), bytes.size());
      if (count < 0 && errno == EINTR) continue;
      if (count <= 0) return false;
      bytes = bytes.subspan(count);
    }
    return true;
  }

  int descriptor_;
};

/// With its parents, which the XDG Base Directory Specification wants private too.
void make_private_folder(const std::filesystem::path& path) {
  std::filesystem::path partial;
  for (const std::filesystem::path& part : path) mkdir((partial /= part).c_str(), S_IRWXU);
}

/// There is no fsync: what a power cut leaves of a file fails its checksum.
bool store_entry(const File& folder, std::string_view key, std::span<const std::byte> code) {
  const std::string temporary =
      std::string(key) + "." + std::to_string(std::random_device()()).append(temporary_suffix);
  const File file(folder.descriptor(), temporary, O_WRONLY | O_CREAT | O_EXCL);
  if (file.descriptor() < 0) return false;
  const bool is_stored =
      file.write_all(code) && file.write_all(checksum_of(key, code)) &&
      renameat(folder.descriptor(), temporary.c_str(), folder.descriptor(), entry_name(key).c_str()) == 0;
  if (!is_stored) unlinkat(folder.descriptor(), temporary.c_str(), 0);
  return is_stored;
}

struct StoredFile {
  std::string name;
  std::filesystem::file_time_type last_use;
  std::size_t blocks = 0;
  bool is_abandoned = false;  ///< A temporary file whose writer has died.
};

/// The cache's own files, the last used first.
std::vector<StoredFile> list_files(const std::string& path) {
  std::vector<StoredFile> files;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(path)) {
    const std::string name = entry.path().filename();
    const bool is_temporary = name.ends_with(temporary_suffix);
    if (!is_temporary && !name.ends_with(entry_suffix)) continue;
    std::error_code no_time, no_size;  // Another process may have removed the file.
    const auto last_use = entry.last_write_time(no_time);
    const std::size_t bytes = entry.file_size(no_size);
    if (no_time || no_size) continue;
    const bool is_abandoned = is_temporary && decltype(last_use)::clock::now() - last_use > abandoned_after;
    files.push_back({name, last_use, std::max<std::size_t>(blocks_of(bytes), 1), is_abandoned});
  }
  std::ranges::sort(files, std::greater{}, &StoredFile::last_use);
  return files;
}

/// Returns how many blocks are left. A full cache is cut to three quarters, so that many writes pass before the next
/// time.
std::size_t remove_old_files(const File& folder, const std::vector<StoredFile>& files, std::size_t max_blocks) {
  std::size_t seen = 0;
  std::size_t kept = 0;
  for (const StoredFile& file : files) {
    if (!file.is_abandoned) seen += file.blocks;
    if (file.is_abandoned || seen > max_blocks - max_blocks / 4)
      unlinkat(folder.descriptor(), file.name.c_str(), 0);
    else
      kept += file.blocks;
  }
  return kept;
}

/// Listing thousands of files takes longer than compiling a shader, so the file "tally" has a byte for each block in
/// the cache, and the folder is listed only when that is too long or new. Appending is atomic. The tally is emptied
/// before the listing, so a write that comes meanwhile may count twice, but is never missed.
void keep_within_bound(const File& folder, const std::string& path, std::size_t new_blocks, std::size_t max_blocks) {
  const File tally(folder.descriptor(), "tally", O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW);
  const auto count = [&](std::size_t blocks) { return tally.write_all(std::vector<std::byte>(blocks)); };
  const std::size_t total = count(new_blocks) ? tally.size_if_private().value_or(0) : 0;
  if (total > new_blocks && total <= max_blocks) return;

  const bool is_emptied = ftruncate(tally.descriptor(), 0) == 0;
  const std::size_t left = remove_old_files(folder, list_files(path), max_blocks);
  if (is_emptied) count(left);
}

/// The XDG Base Directory Specification says to ignore a relative path.
CodeCache users_cache() {
  for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", "/twinpipe"}, {"HOME", "/.cache/twinpipe"}}) {
    const char* base = std::getenv(variable);
    if (base != nullptr && base[0] == '/') return {std::string(base) + below, max_code_cache_bytes};
  }
  return {"", 0};
}

}  // namespace

std::optional<std::vector<std::byte>> CodeCache::read(std::string_view key) const noexcept try {
  const File folder(AT_FDCWD, folder_, O_RDONLY | O_DIRECTORY);
  if (!is_digest(key) || !folder.size_if_private()) return std::nullopt;
  const File file(folder.descriptor(), entry_name(key), O_RDONLY | O_NOFOLLOW);
  const std::size_t size = file.size_if_private().value_or(0);
  if (size < sizeof(Checksum) || size > max_bytes_) return std::nullopt;

  std::vector<std::byte> code(size - sizeof(Checksum));
  Checksum checksum{};
  if (!file.read_all(code) || !file.read_all(checksum) || checksum != checksum_of(key, code)) return std::nullopt;
  futimens(file.descriptor(), nullptr);  // Many file systems keep no time of access.
  return code;
} catch (const std::exception&) {
  return std::nullopt;
}

void CodeCache::write(std::string_view key, std::span<const std::byte> code) const noexcept try {
  const std::size_t blocks = blocks_of(code.size() + sizeof(Checksum));
  const std::size_t max_blocks = max_bytes_ / block_bytes;
  if (!is_digest(key) || blocks > max_blocks / 2) return;  // One entry must not push out all the others.
  make_private_folder(folder_);
  const File folder(AT_FDCWD, folder_, O_RDONLY | O_DIRECTORY);
  if (folder.size_if_private() && store_entry(folder, key, code))
    keep_within_bound(folder, folder_, blocks, max_blocks);
} catch (const std::exception&) {
  return;
}

std::optional<std::vector<std::byte>> read_cached_code(std::string_view key) noexcept try {
  return users_cache().read(key);
} catch (const std::exception&) {
  return std::nullopt;
}

void write_cached_code(std::string_view key, std::span<const std::byte> code) noexcept try {
  users_cache().write(key, code);
} catch (const std::exception&) {
  return;
}

}  // namespace twinpipe::cpu
