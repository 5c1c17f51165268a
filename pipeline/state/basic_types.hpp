#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace twinpipe {

struct Size {
  int width = 0;
  int height = 0;

  constexpr std::size_t area() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
  bool operator==(const Size&) const = default;
};

/// Pixels in GL's window coordinates: (x, y) is the lower left corner.
struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  constexpr Size size() const { return {width, height}; }
  constexpr int end_x() const { return x + width; }
  constexpr int end_y() const { return y + height; }
  constexpr bool empty() const { return width <= 0 || height <= 0; }
  bool operator==(const Rect&) const = default;
};

constexpr Rect whole(Size size) { return {0, 0, size.width, size.height}; }

constexpr bool contains(const Rect& rect, int x, int y) {
  return x >= rect.x && x < rect.end_x() && y >= rect.y && y < rect.end_y();
}

/// The part of `bounds` inside `other`, which may be as large as an int allows.
constexpr Rect intersection(const Rect& bounds, const Rect& other) {
  const auto within = [](std::int64_t value, int low, int high) {
    return static_cast<int>(std::clamp<std::int64_t>(value, low, high));
  };
  const int x = within(other.x, bounds.x, bounds.end_x());
  const int y = within(other.y, bounds.y, bounds.end_y());
  return {x, y, within(std::int64_t{other.x} + other.width, x, bounds.end_x()) - x,
          within(std::int64_t{other.y} + other.height, y, bounds.end_y()) - y};
}

struct Color {
  float r = 0;
  float g = 0;
  float b = 0;
  float a = 0;

  bool operator==(const Color&) const = default;
};

/// One texel of Format::rgba8, as it lies in memory.
struct Rgba8 {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 0;

  bool operator==(const Rgba8&) const = default;
};

}  // namespace twinpipe
