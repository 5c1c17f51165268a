#pragma once

#include <cstdlib>
#include <filesystem>

#include <gmock/gmock.h>

#include "twinpipe/pipeline/state/errors.hpp"
#include "twinpipe/tools/image/files.hpp"

namespace twinpipe {

/// A fixture with an empty folder, which is removed after the test.
class FolderTest : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = (std::filesystem::temp_directory_path() / "twinpipe-test-XXXXXX").string();
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder = name;
  }

  void TearDown() override { std::filesystem::remove_all(folder); }

  /// Writes a file into the folder, or a subfolder that it makes, and gives its path.
  template <class Bytes>
  std::filesystem::path put(const std::string& name, const Bytes& content) const {
    std::filesystem::path path = folder / name;
    std::filesystem::create_directories(path.parent_path());
    if constexpr (std::is_convertible_v<Bytes, std::string_view>) {
      const std::string_view text = content;
      write_file(path, std::as_bytes(std::span(text)));
    } else {
      write_file(path, std::as_bytes(std::span(content)));
    }
    return path;
  }

  std::filesystem::path folder;
};

/// The message of the FileError that `work` throws.
template <class Work>
std::string file_error_of(const Work& work) {
  try {
    work();
  } catch (const FileError& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace twinpipe
