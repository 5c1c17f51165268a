#include <numeric>

#include "twinpipe/backends/cpu/kernels/elements.hpp"
#include "twinpipe/backends/cpu/kernels/tile.hpp"

namespace twinpipe::cpu {
namespace {

using AttributeRows = std::array<BatchRow<float>, 4>;

/// The first `consecutive` ids count up one by one.
void fetch_array(const VertexArray& array, int consecutive, const std::uint32_t* ids, int count, AttributeRows& rows) {
  const VertexAttribute attribute = array.attribute;
  const std::size_t step = attribute.step_bytes();
  for (int lane = 0; lane < count; lane += F::size) {
    // Buffers have slack, so 16 bytes can be read at any attribute's address.
    std::array<U, 4> words;
    if (lane < consecutive && attribute_address(attribute, array.buffer, ids[lane + F::size - 1]) != nullptr) {
      const std::byte* first = attribute_address(attribute, array.buffer, ids[lane]);
      words = gather4<U>([&](int i) { return first + i * step; });
    } else {
      static constexpr std::array<std::byte, 16> zeros{};
      words = gather4<U>([&](int i) {
        const std::byte* address = attribute_address(attribute, array.buffer, ids[lane + i]);
        return address != nullptr ? address : zeros.data();
      });
    }
    const Vec4<F> value = decode_attribute(attribute, words);
    unrolled<4>([&](int i) { store(&rows[i][lane], value[i]); });
  }
}

/// Lanes past `count` get copies of real vertices, so that the shader never sees anything else.
void fetch_vertices(const DrawJob& draw, std::uint32_t first_record, int count, VertexBatch& batch) {
  std::uint32_t* ids = batch.vertex_id.data();
  if (draw.shades_corners)
    list_corner_vertices(draw, first_record, count, ids);
  else
    std::iota(ids, ids + count, draw.first_vertex + first_record);
  batch.count = static_cast<int>(round_up(count, draw.code.vertex_step));
  std::fill(ids + count, ids + batch.count, ids[count - 1]);

  const int whole_registers = count / F::size * F::size;
  for (std::size_t location = 0; location < draw.arrays.size(); ++location) {
    const VertexArray& array = draw.arrays[location];
    AttributeRows& rows = batch.attributes[location];
    if (array.attribute.constant) {
      for (int i = 0; i < 4; ++i) std::fill_n(rows[i].begin(), batch.count, (*array.attribute.constant)[i]);
      continue;
    }
    fetch_array(array, draw.shades_corners ? 0 : whole_registers, ids, count, rows);
    for (auto lane = static_cast<int>(round_up(count, F::size)); lane < batch.count; lane += F::size) {
      for (BatchRow<float>& row : rows) store(&row[lane], F(row[count - 1]));
    }
  }
}

void store_records(const DrawJob& draw, std::uint32_t first_record, int count, const VertexBatch& batch) {
  const std::size_t stride = draw.record_floats();
  for (int lane = 0; lane < count; lane += F::size) {
    float* records = draw.records + (first_record + lane) * stride;
    for (std::size_t row = 0; row < stride; row += 4) {
      const auto output = [&](std::size_t i) { return load<F>(&batch.outputs[row + i][lane]); };
      scatter4<F>([&](int i) { return records + i * stride + row; }, {output(0), output(1), output(2), output(3)});
    }
  }
}

}  // namespace

[[gnu::flatten]] void shade_vertices(const Slice& records, Worker& worker) {
  const DrawJob& draw = *records.draw;
  VertexBatch& batch = scratch_of(worker).vertices;
  for (std::uint32_t first = records.begin; first < records.end; first += batch_capacity) {
    const int count = min(batch_capacity, static_cast<int>(records.end - first));
    const float* destination = draw.records + std::size_t{first} * draw.record_floats();
    for (std::size_t i = 0; i < std::size_t{draw.record_floats()} * count; i += 16)
      __builtin_prefetch(destination + i, 1);
    fetch_vertices(draw, first, count, batch);
    draw.code.vertex(draw.inputs, batch);
    store_records(draw, first, count, batch);
  }
}

}  // namespace twinpipe::cpu
