#include "twinpipe/backends/cpu/jit/code_cache.hpp"

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace twinpipe::cpu {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

using Code = std::vector<std::byte>;

Code code_of(int seed, std::size_t size = 100) {
  Code code(size);
  for (std::size_t i = 0; i < size; ++i) code[i] = static_cast<std::byte>(seed + i * 7);
  return code;
}

/// Runs `work` in a process of its own, which may change its environment and limits.
template <class Work>
pid_t start_process(const Work& work) {
  const pid_t child = fork();
  if (child == 0) std::_Exit(work() ? 0 : 1);
  return child;
}

bool succeeds(pid_t process) {
  int status = -1;
  return waitpid(process, &status, 0) == process && status == 0;
}

class CodeCacheTest : public ::testing::Test {
 protected:
  static constexpr std::size_t bound = std::size_t{8} * 4096;

  ~CodeCacheTest() override {
    std::error_code ignored;
    fs::permissions(folder, fs::perms::owner_all, ignored);
    fs::remove_all(root, ignored);
  }

  static fs::path make_root() {
    std::string name = fs::temp_directory_path() / "twinpipe-cache-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("no temporary folder");
    return name;
  }

  /// Sorted, and without the tally.
  std::vector<std::string> files() const {
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename());
    std::erase(names, "tally");
    std::ranges::sort(names);
    return names;
  }

  void set_age(const std::string& name, std::chrono::minutes age) const {
    fs::last_write_time(folder / name, fs::file_time_type::clock::now() - age);
  }

  /// Writes and reads few keys, in a cache too small for them. Says whether it read some, and each whole.
  bool churn(int start) const {
    int hits = 0;
    for (int i = start; i < start + 300; ++i) {
      const int seed = i % 12;
      const Code code = code_of(seed, 3000 + 100 * seed);
      cache.write(std::to_string(seed), code);
      const std::optional<Code> found = cache.read(std::to_string(seed));
      if (found && found != code) return false;
      hits += found ? 1 : 0;
    }
    return hits > 0;
  }

  const fs::path root = make_root();
  const fs::path folder = root / "cache" / "twinpipe";
  const CodeCache cache{folder, bound};
};

TEST_F(CodeCacheTest, GivesBackTheLastCodeWrittenUnderAKey) {
  EXPECT_EQ(cache.read("a1"), std::nullopt);
  cache.write("a1", code_of(1));
  cache.write("b2", {});
  cache.write("a1", code_of(2));
  EXPECT_EQ(CodeCache(folder, bound).read("a1"), code_of(2));
  EXPECT_EQ(cache.read("b2"), Code{});
  EXPECT_EQ(cache.read("c3"), std::nullopt);
}

TEST_F(CodeCacheTest, TakesOnlyDigestsAndOnlyCodeThatFits) {
  for (const char* key : {"", "../a1", "tally"}) cache.write(key, code_of(1));
  cache.write("a1", code_of(1, bound));
  EXPECT_TRUE(fs::is_empty(root));
}

TEST_F(CodeCacheTest, AnEntryWithAnyByteChangedOrMissingIsAbsent) {
  const fs::path entry = folder / "a1.code";
  for (int place = 0; place < 108; ++place) {
    cache.write("a1", code_of(1));
    ASSERT_EQ(cache.read("a1"), code_of(1));
    std::fstream file(entry);
    const int byte = file.seekg(place).get();
    file.seekp(place).put(static_cast<char>(byte ^ 0x10)).flush();
    EXPECT_EQ(cache.read("a1"), std::nullopt) << "changed at " << place;
    cache.write("a1", code_of(1));
    fs::resize_file(entry, place);
    EXPECT_EQ(cache.read("a1"), std::nullopt) << "cut at " << place;
  }
}

TEST_F(CodeCacheTest, AnEntryUnderAnotherNameOrThatIsNoFileIsAbsent) {
  cache.write("a1", code_of(1));
  fs::copy_file(folder / "a1.code", folder / "a2.code");
  EXPECT_EQ(cache.read("a2"), std::nullopt);
  fs::create_directory(folder / "a3.code");
  cache.write("a3", code_of(3));
  EXPECT_EQ(cache.read("a3"), std::nullopt);
  EXPECT_THAT(files(), ElementsAre("a1.code", "a2.code", "a3.code"));
}

TEST_F(CodeCacheTest, IsPrivateAndIsNotUsedOnceOthersCanWrite) {
  cache.write("a1", code_of(1));
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
  for (const fs::perms opening : {fs::perms::group_write, fs::perms::others_write}) {
    fs::permissions(folder, fs::perms::owner_all | opening);
    EXPECT_EQ(cache.read("a1"), std::nullopt);
    cache.write("a2", code_of(2));
    EXPECT_THAT(files(), ElementsAre("a1.code"));
  }
  fs::permissions(folder, fs::perms::owner_all);
  fs::permissions(folder / "a1.code", fs::perms::all);
  EXPECT_EQ(cache.read("a1"), std::nullopt);
}

TEST_F(CodeCacheTest, DoesNotUseAnotherUsersFolder) {
  cache.write("a1", code_of(1));
  if (chown(folder.c_str(), geteuid() + 1, getegid()) != 0) GTEST_SKIP() << "only root can give a folder away";
  EXPECT_EQ(cache.read("a1"), std::nullopt);
  cache.write("a2", code_of(2));
  EXPECT_THAT(files(), ElementsAre("a1.code"));
}

TEST_F(CodeCacheTest, RemovesWhatWasUsedLongestAgo) {
  for (int i = 1; i <= 8; ++i) {
    cache.write(std::to_string(i), code_of(i));
    set_age(std::to_string(i) + ".code", std::chrono::minutes(20 - i));
  }
  EXPECT_EQ(files().size(), 8);
  EXPECT_EQ(cache.read("1"), code_of(1));
  cache.write("9", code_of(9));
  EXPECT_THAT(files(), ElementsAre("1.code", "5.code", "6.code", "7.code", "8.code", "9.code"));
}

TEST_F(CodeCacheTest, CountsAgainWithoutItsTallyAndRemovesOnlyAbandonedTemporaryFiles) {
  cache.write("a1", code_of(1));
  for (const char* name : {"b.1.tmp", "b.2.tmp", "notes.txt"}) std::ofstream(folder / name) << "half";
  set_age("b.1.tmp", 120min);
  set_age("notes.txt", 120min);
  fs::remove(folder / "tally");
  cache.write("a2", code_of(2));
  EXPECT_THAT(files(), ElementsAre("a1.code", "a2.code", "b.2.tmp", "notes.txt"));
}

TEST_F(CodeCacheTest, AFullDiskLeavesNothingBehind) {
  EXPECT_TRUE(succeeds(start_process([&] {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit limit{50, 50};
    setrlimit(RLIMIT_FSIZE, &limit);
    cache.write("a1", code_of(1));
    return !cache.read("a1");
  })));
  EXPECT_THAT(files(), IsEmpty());
}

TEST_F(CodeCacheTest, AFolderThatCannotBeMadeOrWrittenIsNoError) {
  cache.write("a1", code_of(1));
  const CodeCache blocked(folder / "a1.code" / "below", bound);
  blocked.write("a2", code_of(2));
  EXPECT_EQ(blocked.read("a2"), std::nullopt);

  fs::permissions(folder, fs::perms::owner_read | fs::perms::owner_exec);
  cache.write("a2", code_of(2));
  EXPECT_EQ(cache.read("a1"), code_of(1));
  EXPECT_EQ(cache.read("a2").has_value(), access(folder.c_str(), W_OK) == 0);  // Root may write anyway.
}

TEST_F(CodeCacheTest, ProcessesAndThreadsShareAFolder) {
  std::array<pid_t, 3> processes{};
  for (int start = 0; pid_t& process : processes) {
    process = start_process([&] { return churn(start); });
    start += 5;
  }
  {
    const std::jthread other([&] { EXPECT_TRUE(churn(1)); });
    EXPECT_TRUE(churn(2));
  }
  for (const pid_t process : processes) EXPECT_TRUE(succeeds(process));
  EXPECT_LE(files().size(), bound / 4096);
  EXPECT_THAT(files(), ::testing::Each(::testing::EndsWith(".code")));
}

TEST_F(CodeCacheTest, TheUsersCacheFollowsTheEnvironment) {
  const auto caches_with = [&](const std::string& xdg_cache_home, const std::string& home) {
    return succeeds(start_process([&] {
      fs::current_path(root);
      setenv("XDG_CACHE_HOME", xdg_cache_home.c_str(), 1);
      setenv("HOME", home.c_str(), 1);
      write_cached_code("a1", code_of(1));
      return read_cached_code("a1") == code_of(1);
    }));
  };
  EXPECT_FALSE(caches_with("relative", ""));
  EXPECT_TRUE(fs::is_empty(root));
  EXPECT_TRUE(caches_with(root / "xdg", root));
  EXPECT_TRUE(fs::exists(root / "xdg/twinpipe/a1.code"));
  EXPECT_FALSE(fs::exists(root / ".cache"));
  EXPECT_TRUE(caches_with("", root));
  EXPECT_TRUE(fs::exists(root / ".cache/twinpipe/a1.code"));
}

}  // namespace
}  // namespace twinpipe::cpu
