#include <cstdlib>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "twinpipe/pipeline/device/spelling.hpp"
#include "twinpipe/tools/bench/timing.hpp"
#include "twinpipe/tools/bench/workloads.hpp"
#include "twinpipe/tools/cli/commands.hpp"
#include "twinpipe/tools/cli/fresh_process.hpp"

namespace twinpipe::cli {
namespace {

using bench::Seconds;
using bench::Workload;
using Json = nlohmann::ordered_json;

/// Many times what a shader takes to compile, so one that GlslExecutor::tiered still interprets costs next to nothing.
constexpr Seconds warm_up{0.5};
constexpr int first_thumbnail_processes = 5;

struct Result {
  Workload workload;
  ShaderLanguage shaders;
  bench::Timing cpu, gl;

  double ratio() const { return gl.frame / cpu.frame; }
};

std::vector<Workload> choose_workloads(const BenchArguments& arguments) {
  std::vector<Workload> all(bench::workloads().begin(), bench::workloads().end());
  all.push_back(bench::first_thumbnail());
  for (Workload& workload : all) workload.size = arguments.size.value_or(workload.size);
  if (arguments.workloads.empty()) return all;

  std::vector<std::string_view> names(all.size());
  std::ranges::transform(all, names.begin(), &Workload::name);
  std::vector<Workload> chosen;
  for (const std::string& name : arguments.workloads) {
    const auto found = std::ranges::find(all, name, &Workload::name);
    if (found == all.end()) throw Error(unknown_name_message("workload", name, names));
    chosen.push_back(*found);
  }
  return chosen;
}

std::string size_text(Size size) { return fmt::format("{}x{}", size.width, size.height); }

Result time_steady_state(const Workload& workload, const BenchArguments& arguments, Device& cpu, Device& gl) {
  Scene scene = workload.make(workload.size);
  if (arguments.shaders == ShaderLanguage::glsl) use_glsl_twins(scene);
  const auto timings = bench::time_side_by_side(scene, std::array{&cpu, &gl}, warm_up, Seconds(arguments.seconds));
  return {workload, scene.programs.front().compiled_glsl ? ShaderLanguage::glsl : ShaderLanguage::cpp, timings[0],
          timings[1]};
}

/// What each process that time_first_thumbnail starts does.
void print_first_thumbnail(BackendKind backend, const BenchArguments& arguments) {
  const Workload workload = bench::first_thumbnail();
  Scene scene = workload.make(arguments.size.value_or(workload.size));
  Device device = open_device(backend, arguments.cpu);
  // The driver gets a C++ program's twin as it is, and so does not wait for Twinpipe's compiler.
  const ShaderLanguage language = backend == BackendKind::gl ? ShaderLanguage::cpp : arguments.shaders;
  fmt::print("{}\n", bench::time_first_frame(device, std::move(scene), language).count());
}

Result time_first_thumbnail(const Workload& workload, const BenchArguments& arguments) {
  const CpuOptions& options = arguments.cpu;
  const auto time_on = [&](BackendKind backend) {
    std::vector<std::string> words{"bench", fmt::format("--first-thumbnail-on={}", name_of(backend)),
                                   fmt::format("--size={}", size_text(workload.size)),
                                   fmt::format("--shaders={}", name_of(arguments.shaders)),
                                   fmt::format("--executor={}", name_of(options.glsl))};
    if (options.threads > 0) words.push_back(fmt::format("--threads={}", options.threads));
    if (options.isa) words.push_back(fmt::format("--isa={}", name_of(*options.isa)));
    return Seconds(std::stod(run_with_empty_caches(words)));
  };
  std::vector<Seconds> cpu, gl;
  for (int i = 0; i < first_thumbnail_processes; ++i) {
    cpu.push_back(time_on(BackendKind::cpu));
    gl.push_back(time_on(BackendKind::gl));
  }
  return {workload, arguments.shaders, bench::median_of(cpu), bench::median_of(gl)};
}

double milliseconds(const bench::Timing& timing) { return 1000 * timing.frame.count(); }

/// Prints a table row by row, or JSON at the end.
class Report {
 public:
  Report(const BenchArguments& arguments, const Device& cpu, const Device& gl)
      : is_json_(arguments.json),
        shaders_(arguments.shaders),
        json_{{"cpu", cpu.info().renderer},
              {"gl", gl.info().renderer},
              {"threads", cpu.info().threads},
              {"shaders", name_of(shaders_)},
              {"workloads", Json::array()}} {
    print(fmt::format("{}, shaders in {}\n{}\n\n{:<16}{:>10}{:>10}{:>10}{:>8}\n", device_summary(cpu),
                      shaders_ == ShaderLanguage::glsl ? "GLSL" : "C++", device_summary(gl), "workload", "size",
                      "cpu ms", "gl ms", "ratio"));
  }

  void add_workload(const Result& result) {
    ratios_.push_back(result.ratio());
    json_["workloads"].push_back(add_row(result));
  }

  void add_summary() {
    if (ratios_.empty()) return;
    const double mean = bench::geometric_mean(ratios_), least = std::ranges::min(ratios_);
    json_["geometric_mean"] = mean;
    json_["least_ratio"] = least;
    print(
        fmt::format("\ncpu is {:.2f} times as fast as gl in geometric mean, and at least {:.2f} times\n", mean, least));
  }

  void add_apart(const Result& result) {
    if (!ratios_.empty()) print("\n");
    json_[std::string(result.workload.name)] = add_row(result);
  }

  void finish() const {
    if (is_json_) fmt::print("{}\n", json_.dump(2));
  }

 private:
  void print(std::string_view text) const {
    if (!is_json_) fmt::print("{}", text);
  }

  Json add_row(const Result& result) const {
    const Workload& workload = result.workload;
    const double cpu_ms = milliseconds(result.cpu), gl_ms = milliseconds(result.gl);
    print(fmt::format("{:<16}{:>10}{:>10.2f}{:>10.2f}{:>8.2f}  {}{}\n", workload.name, size_text(workload.size), cpu_ms,
                      gl_ms, result.ratio(), workload.description, result.shaders == shaders_ ? "" : " (GLSL only)"));
    return {{"name", workload.name},
            {"width", workload.size.width},
            {"height", workload.size.height},
            {"shaders", name_of(result.shaders)},
            {"cpu_ms", cpu_ms},
            {"gl_ms", gl_ms},
            {"cpu_frames", result.cpu.frames},
            {"gl_frames", result.gl.frames},
            {"ratio", result.ratio()}};
  }

  bool is_json_;
  ShaderLanguage shaders_;
  Json json_;
  std::vector<double> ratios_;
};

}  // namespace

ExitStatus run(const BenchArguments& arguments) {
  if (arguments.first_thumbnail_on) {
    print_first_thumbnail(*arguments.first_thumbnail_on, arguments);
    return ExitStatus::done;
  }
  const std::vector<Workload> workloads = choose_workloads(arguments);
  Device cpu = open_device(BackendKind::cpu, arguments.cpu);
  // llvmpipe reads this when it starts. It gets as many threads to rasterize with, beside the caller's.
  setenv("LP_NUM_THREADS", std::to_string(cpu.info().threads).c_str(), 1);
  Device gl = open_device(BackendKind::gl);

  Report report(arguments, cpu, gl);
  std::optional<Workload> first_thumbnail;
  for (const Workload& workload : workloads) {
    if (workload.name == bench::first_thumbnail().name) {
      first_thumbnail = workload;
    } else {
      report.add_workload(time_steady_state(workload, arguments, cpu, gl));
    }
  }
  report.add_summary();
  if (first_thumbnail) report.add_apart(time_first_thumbnail(*first_thumbnail, arguments));
  report.finish();
  return ExitStatus::done;
}

}  // namespace twinpipe::cli
