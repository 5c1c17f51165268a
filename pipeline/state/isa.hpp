#pragma once

#include "twinpipe/pipeline/state/enum_table.hpp"

/// In a source that is compiled once for each instruction set, the name by which other code finds this set's copy.
#define TWINPIPE_EXPORT(name) TWINPIPE_EXPORT_EXPANDED(name, TWINPIPE_ISA)
#define TWINPIPE_EXPORT_EXPANDED(name, isa) TWINPIPE_EXPORT_PASTED(name, isa)
#define TWINPIPE_EXPORT_PASTED(name, isa) twinpipe_export_##name##_##isa

namespace twinpipe {

/// The instruction sets that SIMD code is compiled for, slowest first. The baseline is SSE2 on x86-64 and NEON on
/// AArch64. All give the same bytes.
enum class Isa { baseline, avx2, avx512 };

constexpr auto enum_rows(Isa) {
  using enum Isa;
  return std::to_array<EnumRow<Isa>>({{baseline, "baseline"}, {avx2, "avx2"}, {avx512, "avx512"}});
}

inline constexpr std::size_t isa_count = enum_table<Isa>.size();

}  // namespace twinpipe
