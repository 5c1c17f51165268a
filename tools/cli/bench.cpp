#include <cstdlib>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "twinpipe/tools/bench/timing.hpp"
#include "twinpipe/tools/bench/workloads.hpp"
#include "twinpipe/tools/cli/commands.hpp"
#include "twinpipe/tools/scene/spelling.hpp"

namespace twinpipe::cli {
namespace {

std::vector<bench::Workload> choose_workloads(const std::vector<std::string>& wanted) {
  const std::span all = bench::workloads();
  if (wanted.empty()) return {all.begin(), all.end()};
  std::vector<std::string_view> names(all.size());
  std::ranges::transform(all, names.begin(), &bench::Workload::name);
  std::vector<bench::Workload> chosen;
  for (const std::string& name : wanted) {
    const auto found = std::ranges::find(all, name, &bench::Workload::name);
    if (found == all.end()) throw Error(unknown_name_message("workload", name, names));
    chosen.push_back(*found);
  }
  return chosen;
}

double milliseconds(const bench::Timing& timing) { return 1000 * timing.frame.count(); }

}  // namespace

ExitStatus run(const BenchArguments& arguments) {
  const std::vector<bench::Workload> workloads = choose_workloads(arguments.workloads);
  Device cpu = open_device(BackendKind::cpu, arguments.cpu);
  // llvmpipe reads this when it starts. It gets as many threads to rasterize with, beside the caller's.
  setenv("LP_NUM_THREADS", std::to_string(cpu.info().threads).c_str(), 1);
  Device gl = open_device(BackendKind::gl);

  constexpr std::string_view row = "{:<14}{:>10}{:>10.2f}{:>10.2f}{:>8.2f}  {}\n";
  if (!arguments.json) {
    fmt::print("{}\n{}\n\n{:<14}{:>10}{:>10}{:>10}{:>8}\n", device_summary(cpu), device_summary(gl), "workload", "size",
               "cpu ms", "gl ms", "ratio");
  }
  nlohmann::ordered_json report{
      {"cpu", cpu.info().renderer}, {"gl", gl.info().renderer}, {"threads", cpu.info().threads}};
  std::vector<double> ratios;
  for (const bench::Workload& workload : workloads) {
    const Size size = arguments.size.value_or(workload.size);
    const auto timings =
        bench::time_side_by_side(workload.make(size), std::array{&cpu, &gl}, bench::Seconds(arguments.seconds));
    const double cpu_ms = milliseconds(timings[0]), gl_ms = milliseconds(timings[1]);
    ratios.push_back(gl_ms / cpu_ms);
    report["workloads"].push_back({{"name", workload.name},
                                   {"width", size.width},
                                   {"height", size.height},
                                   {"cpu_ms", cpu_ms},
                                   {"gl_ms", gl_ms},
                                   {"cpu_frames", timings[0].frames},
                                   {"gl_frames", timings[1].frames},
                                   {"ratio", ratios.back()}});
    if (!arguments.json)
      fmt::print(row, workload.name, fmt::format("{}x{}", size.width, size.height), cpu_ms, gl_ms, ratios.back(),
                 workload.description);
  }

  const double mean = bench::geometric_mean(ratios), least = std::ranges::min(ratios);
  report["geometric_mean"] = mean;
  report["least_ratio"] = least;
  if (arguments.json)
    fmt::print("{}\n", report.dump(2));
  else
    fmt::print("\ncpu is {:.2f} times as fast as gl in geometric mean, and at least {:.2f} times\n", mean, least);
  return ExitStatus::done;
}

}  // namespace twinpipe::cli
