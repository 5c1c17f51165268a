#include "precision.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace twinpipe::test {

PrecisionRow bounded(std::string function, std::string inputs, std::string unit, double bound,
                     std::function<Real(Random&)> error) {
  return {
      std::move(function), std::move(inputs), std::move(unit), fmt::format("{}", bound),
      [bound, measure = std::move(error)](Random& random) { return Trial{measure(random), static_cast<Real>(bound)}; }};
}

namespace {

/// Prints each row as docs/glsl-precision.md has it.
void measure(const std::vector<PrecisionRow>& rows) {
  const char* const asked = std::getenv("TWINPIPE_SAMPLES");
  const int samples = asked != nullptr ? std::stoi(asked) : 50'000;
  for (const PrecisionRow& row : rows) {
    Random random(1);
    Real worst = 0;
    for (int i = 0; i < samples; ++i) {
      const Trial trial = row.trial(random);
      worst = std::max(worst, trial.error);
      if (trial.error <= trial.allowed) continue;
      ADD_FAILURE() << row.function << " on " << row.inputs << ": sample " << i << " is off by " << trial.error
                    << " and may be by " << trial.allowed << ", in " << row.unit;
      break;
    }
    fmt::print("| `{}` | {} | {:.2f} | {} | {} |\n", row.function, row.inputs, static_cast<double>(worst), row.bound,
               row.unit);
  }
}

TEST(Precision, FunctionsOfSingleNumbers) { measure(scalar_precision_rows()); }

TEST(Precision, FunctionsOfVectorsAndMatrices) { measure(vector_precision_rows()); }

}  // namespace
}  // namespace twinpipe::test
