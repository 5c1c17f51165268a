#include <fmt/core.h>

#include "twinpipe/tools/cli/commands.hpp"
#include "twinpipe/tools/cli/files.hpp"
#include "twinpipe/tools/image/image_file.hpp"
#include "twinpipe/tools/scene/player.hpp"

namespace twinpipe::cli {

ExitStatus run(const RenderArguments& arguments) {
  if (!has_extension(arguments.output, ".png")) {
    throw FileError(fmt::format("{}: the output is a PNG, so its name must end in .png", arguments.output));
  }
  if (arguments.backend != BackendKind::cpu && (arguments.cpu.threads > 0 || arguments.cpu.isa)) {
    fmt::print(stderr, "twinpipe: warning: --threads and --isa have no effect on the {} backend\n",
               name_of(arguments.backend));
  }
  const Scene scene = load_input(arguments.input, arguments.scene);
  refuse_to_replace(arguments.output, scene.files);

  Device device = open_device(arguments.backend, arguments.cpu);
  write_png(arguments.output, render(device, scene));
  fmt::print("wrote {}, {}x{}, on {}\n", arguments.output, scene.size().width, scene.size().height,
             device_summary(device));
  return ExitStatus::done;
}

}  // namespace twinpipe::cli
