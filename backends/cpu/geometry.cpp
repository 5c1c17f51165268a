#include "twinpipe/backends/cpu/geometry.hpp"

#include <numeric>
#include <ranges>

#include "twinpipe/pipeline/stages/primitive_assembly.hpp"

namespace twinpipe::cpu {
namespace {

/// Work cut into tasks of about one size: a long draw is split, and short ones share a task.
class TaskList {
 public:
  TaskList(std::span<const Slice> work, std::size_t threads) {
    constexpr std::size_t cost_of_a_slice = 16, tasks_per_thread = 4, smallest = 1024, largest = 8192;
    std::size_t total = 0;
    for (const Slice& slice : work) total += slice.end - slice.begin + cost_of_a_slice;
    const auto size = static_cast<std::uint32_t>(
        std::clamp(round_up(total / threads / tasks_per_thread, batch_capacity), smallest, largest));

    std::size_t filled = size;
    for (const Slice& slice : work) {
      for (std::uint32_t begin = slice.begin; begin < slice.end; begin += size) {
        if (filled >= size) {
          starts_.push_back(slices_.size());
          filled = 0;
        }
        slices_.push_back({slice.draw, begin, std::min(begin + size, slice.end)});
        filled += slices_.back().end - begin + cost_of_a_slice;
      }
    }
    starts_.push_back(slices_.size());
  }

  std::size_t size() const { return starts_.size() - 1; }
  std::span<const Slice> operator[](std::size_t task) const {
    return std::span(slices_).subspan(starts_[task], starts_[task + 1] - starts_[task]);
  }

 private:
  std::vector<Slice> slices_;
  std::vector<std::size_t> starts_;
};

}  // namespace

std::array<std::uint32_t, 2> Geometry::vertex_range(const DrawJob& job, const Draw& draw) const {
  const Topology topology = job.state.topology;
  const std::uint32_t first = std::ranges::min(triangle_elements(topology, job.first_triangle));
  const std::uint32_t last = triangle_elements(topology, job.first_triangle + job.triangle_count - 1)[2];
  if (job.indices == nullptr) return {job.first + first, job.first + last};

  const std::size_t count = last - first + 1;
  const auto scan = [&] {
    return workers_.kernels().index_range(job.indices + first * describe(job.index_type).bytes, job.index_type, count);
  };
  constexpr std::size_t shortest_remembered = 1024, most_remembered = 4096;
  if (count < shortest_remembered) return scan();
  auto& ranges = draw.indices.buffer.as<CpuBuffer>().store->index_ranges;
  if (ranges.size() > most_remembered) ranges.clear();
  const auto [entry, is_new] = ranges.try_emplace({job.index_type, draw.first + first, count});
  if (is_new) entry->second = scan();
  return entry->second;
}

void Geometry::add(DrawJob& job, const Draw& draw, Arena& arena) {
  const auto bytes_of = [&](const Buffer& buffer) { return buffers_.hold(buffer.as<CpuBuffer>().store).bytes(); };
  auto* arrays = arena.allocate<VertexArray>(draw.attributes.size());
  job.arrays = {arrays, draw.attributes.size()};
  for (const VertexAttribute& attribute : draw.attributes) {
    std::construct_at(arrays++, attribute,
                      attribute.constant ? std::span<std::byte>() : bytes_of(draw.vertex_buffers[attribute.buffer]));
  }
  job.first = static_cast<std::uint32_t>(draw.first);
  job.index_type = draw.indices.type;
  job.indices = draw.indices.buffer ? bytes_of(draw.indices.buffer).data() + draw.first * describe(job.index_type).bytes
                                    : nullptr;

  const auto [lowest, highest] = vertex_range(job, draw);
  const std::uint32_t corners = 3 * job.triangle_count;
  job.shades_corners = highest - lowest >= round_up(corners, widest_register);
  job.first_vertex = lowest;
  job.record_count = job.shades_corners ? corners : highest - lowest + 1;
  job.records = arena.allocate<float>(round_up(job.record_count, widest_register) * job.record_floats(), 64);

  queued_records_.push_back({&job, 0, job.record_count});
  queued_triangles_.push_back({&job, 0, job.triangle_count});
  triangle_count_ += job.triangle_count;
}

void Geometry::shade_vertices() {
  const TaskList tasks(queued_records_, workers_.count());
  workers_.run(tasks.size(), [&](std::size_t task, Worker& worker) {
    for (const Slice& slice : tasks[task]) workers_.kernels().shade_vertices(slice, worker);
  });
  queued_records_.clear();
}

bool Geometry::bin_triangles(const TileGrid& grid) {
  constexpr std::size_t most_bytes = std::size_t{64} << 20;
  // Each task bins for itself, so the order of drawing needs no lock: it is the order of the tasks.
  const TaskList tasks(queued_triangles_, workers_.count());
  std::vector<Binned> results(tasks.size());
  std::atomic<std::size_t> bytes = 0;
  workers_.run(tasks.size(), [&](std::size_t task, Worker& worker) {
    if (task > 0 && bytes > most_bytes) {
      results[task].rest = tasks[task].front();
      return;
    }
    const std::size_t before = worker.arena.bytes_in_use();
    results[task] = workers_.kernels().bin_triangles(tasks[task], grid, worker);
    bytes += results[task].rest ? most_bytes + 1 : worker.arena.bytes_in_use() - before;
  });

  for (const auto& [bins, rest] : results) {
    bins_by_task_.push_back(bins);
    if (!rest) continue;
    queued_triangles_.erase(queued_triangles_.begin(), std::ranges::find(queued_triangles_, rest->draw, &Slice::draw));
    queued_triangles_.front().begin = rest->begin;
    return false;
  }
  queued_triangles_.clear();
  buffers_.release();
  return true;
}

void Geometry::sort_bins(const TileGrid& grid) {
  // A counting sort, which keeps the order. Placing a tile's bins moves its entry from their start to their end, which
  // is where the next tile's start.
  tile_starts_.assign(grid.count() + 2, 0);
  for (const Bin& bin : bins_by_task_ | std::views::join) ++tile_starts_[bin.tile + 2];
  std::partial_sum(tile_starts_.begin(), tile_starts_.end(), tile_starts_.begin());
  sorted_bins_.resize(tile_starts_.back());
  for (const Bin& bin : bins_by_task_ | std::views::join) sorted_bins_[tile_starts_[bin.tile + 1]++] = bin;
}

void Geometry::reset() {
  buffers_.release();
  queued_records_.clear();
  queued_triangles_.clear();
  forget_bins();
  triangle_count_ = 0;
}

}  // namespace twinpipe::cpu
