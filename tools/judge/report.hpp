#pragma once

#include "twinpipe/tools/judge/comparison.hpp"

namespace twinpipe {

/// A comparison, and what was compared.
struct Report {
  std::string expected{};  ///< The backend or the file that each picture came from.
  std::string actual{};
  Size size{};
  int tolerance = 0;
  Comparison comparison{};
  std::vector<std::string> files{};  ///< The pictures that were saved.
};

/// Both end with a newline.
std::string report_text(const Report& report);
std::string report_json(const Report& report);

}  // namespace twinpipe
