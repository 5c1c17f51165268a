#include "twinpipe/backends/cpu/batch.hpp"

#include <ranges>

#include "twinpipe/pipeline/stages/blending.hpp"
#include "twinpipe/pipeline/stages/depth_test.hpp"
#include "twinpipe/pipeline/stages/primitive_assembly.hpp"
#include "twinpipe/pipeline/stages/scissor.hpp"

namespace twinpipe::cpu {
namespace {

// These bound the memory of a batch, however much is drawn.
constexpr std::size_t most_triangles = std::size_t{1} << 20;
constexpr std::size_t most_bytes = std::size_t{64} << 20;
constexpr std::size_t most_clears = 16;

Schedule schedule_for(const DrawJob& job) {
  if (job.interface->may_discard || job.interface->writes_depth) return Schedule::before_depth;
  if (job.writable_color == 0) return Schedule::never;
  return job.state.blend.enabled || job.writable_color != ~0U ? Schedule::after_depth : Schedule::once_visible;
}

}  // namespace

void Batch::add(const Clear& clear) {
  if (geometry_.triangle_count() > 0 || color_.clears.size() + depth_.clears.size() > most_clears) flush();
  use_target(clear.target);
  const Rect region = scissored_pixels(size_, clear.scissor);
  if (clear.color && color_.texels != nullptr) {
    color_.clears.push_back({region, pack_rgba8(vector_of(*clear.color)), writable_bits(clear.color_mask)});
  }
  if (clear.depth && depth_.texels != nullptr) {
    depth_.clears.push_back({region, as_uint(stored_depth(*clear.depth, describe(depth_.texels->format()))), ~0U});
  }
}

void Batch::add(const Draw& draw) {
  const std::size_t triangles = triangle_count(draw.state.topology, draw.count);
  for (std::size_t first = 0; first < triangles;) {
    if (is_full() || holds_.keeps_much_alive()) flush();
    if (geometry_.keeps_much_alive()) release_buffers();
    use_target(draw.target);
    DrawJob& job = make_job(draw);
    const std::size_t piece =
        std::min({triangles - first, most_triangles, most_bytes / (job.record_floats() * sizeof(float))});
    job.first_triangle = static_cast<std::uint32_t>(first);
    job.triangle_count = static_cast<std::uint32_t>(piece);
    geometry_.add(job, draw, arena_);
    first += piece;
  }
}

void Batch::use_target(const Target& target) {
  if (color_.texels == texels_of(target.color) && depth_.texels == texels_of(target.depth)) return;
  flush();
  size_ = target.size();
  if (target.color) color_.texels = &holds_.hold(target.color.as<HostTexture>().store);
  if (target.depth) depth_.texels = &holds_.hold(target.depth.as<HostTexture>().store);
}

DrawJob& Batch::make_job(const Draw& draw) {
  auto* units = arena_.allocate<TextureUnit>(draw.textures.size());
  for (TextureUnit* unit = units; const auto& [texture, sampler] : draw.textures) {
    std::construct_at(unit++, holds_.hold(texture.as<HostTexture>().store).unit(sampler, workers_.kernels().sample));
  }
  ProgramStore& program = holds_.hold(draw.program.as<CpuProgram>().store);
  DrawJob& job = *new (arena_.allocate<DrawJob>(1))
                     DrawJob{.state = draw.state,
                             .viewport = {draw.viewport, draw.state.depth.range, draw.state.clip},
                             .volume = {draw.viewport, draw.state.clip},
                             .bounds = drawable_pixels(size_, draw.viewport, draw.scissor),
                             .writable_color = color_.texels != nullptr ? writable_bits(draw.state.color_mask) : 0,
                             .interface = &program.interface,
                             .code = program.code,
                             .inputs = {arena_.copy(draw.uniforms).data(), units, &program},
                             .varying_count = program.varying_count,
                             .qualifiers = program.qualifiers};
  job.state.depth.test = draw.state.depth.test && depth_.texels != nullptr;
  job.schedule = schedule_for(job);
  if (job.schedule == Schedule::never) job.varying_count = 0;
  return job;
}

bool Batch::is_full() const {
  return geometry_.triangle_count() >= most_triangles || arena_.bytes_in_use() + workers_.bytes_in_use() >= most_bytes;
}

/// If memory runs out half way, or a shader loops for ever, what is left of the batch must not be drawn later.
template <class Work>
void Batch::abandon_on_failure(Work work) {
  try {
    work();
  } catch (...) {
    workers_.forget_scratch();
    reset();
    throw;
  }
}

void Batch::release_buffers() {
  abandon_on_failure([&] {
    const TileGrid grid(size_);
    geometry_.shade_vertices();
    // Large triangles take memory for each tile that they touch, so they may have to be drawn in several rounds.
    while (!geometry_.bin_triangles(grid)) {
      render_tiles();
      color_.clears.clear();
      depth_.clears.clear();
      geometry_.forget_bins();
      workers_.reset();
    }
  });
}

void Batch::flush() {
  if (color_.texels == nullptr && depth_.texels == nullptr) return;
  release_buffers();
  abandon_on_failure([&] { render_tiles(); });
  reset();
}

void Batch::read(const ReadPixels& read) {
  TexelStore* texels = texels_of(read.texture);
  for (Attachment* attachment : {&color_, &depth_}) {
    if (attachment->texels == texels) {
      release_buffers();
      attachment->read = &read;
      flush();
      return;
    }
  }
  const Size size = read.texture.desc().size;
  workers_.run(TileGrid(size).rows, [&](std::size_t band, Worker&) {
    texels->read(read, intersection(whole(size), {0, static_cast<int>(band) * tile_size, size.width, tile_size}));
  });
}

void Batch::render_tiles() {
  const TileGrid grid(size_);
  geometry_.sort_bins(grid);

  std::vector<std::uint32_t> tiles;
  const auto has_work = [&](const Attachment& attachment, const Rect& pixels) {
    return attachment.read != nullptr || std::ranges::any_of(attachment.clears, [&](const ClearJob& clear) {
             return !intersection(pixels, clear.region).empty();
           });
  };
  for (std::uint32_t tile = 0; tile < grid.count(); ++tile) {
    if (!geometry_.bins_of(tile).empty() || has_work(color_, grid.pixels(tile)) || has_work(depth_, grid.pixels(tile)))
      tiles.push_back(tile);
  }

  // Neighbours go to one thread, whose prefetcher then follows the rows, as long as that leaves many tasks.
  const std::size_t group = std::clamp<std::size_t>(tiles.size() / (workers_.count() * 32), 1, 8);
  workers_.run(round_up(tiles.size(), group) / group, [&](std::size_t task, Worker& worker) {
    for (const std::uint32_t tile : tiles | std::views::drop(task * group) | std::views::take(group)) {
      workers_.kernels().render_tile(
          {intersection(whole(size_), grid.pixels(tile)), color_, depth_, geometry_.bins_of(tile)}, worker);
    }
  });
  if (color_.texels != nullptr) color_.texels->mark_drawn();
}

void Batch::reset() {
  geometry_.reset();
  workers_.reset();
  arena_.reset();
  holds_.release();
  color_ = {};
  depth_ = {};
}

}  // namespace twinpipe::cpu
