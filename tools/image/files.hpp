#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace twinpipe {

/// The bytes of a regular file. Anything else, such as a device or a pipe, is refused without being opened. Throws a
/// FileError that names the file and the cause.
std::string read_file(const std::filesystem::path& path);

/// Makes or replaces a file, which appears whole or not at all: after a FileError an earlier file is unchanged. A
/// symbolic link is followed and kept. Devices, pipes and open descriptors such as /dev/stdout are written in place.
void write_file(const std::filesystem::path& path, std::span<const std::byte> bytes);

}  // namespace twinpipe
