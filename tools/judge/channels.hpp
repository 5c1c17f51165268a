#pragma once

#include <array>

#include "twinpipe/pipeline/state/basic_types.hpp"

namespace twinpipe {

using Channel = std::uint8_t Rgba8::*;

inline constexpr std::array<Channel, 4> channels{&Rgba8::r, &Rgba8::g, &Rgba8::b, &Rgba8::a};

/// The least and the greatest value of each channel.
struct ColorRange {
  Rgba8 low{};
  Rgba8 high{};

  constexpr void include(Rgba8 color) {
    for (const Channel channel : channels) {
      low.*channel = std::min(low.*channel, color.*channel);
      high.*channel = std::max(high.*channel, color.*channel);
    }
  }

  /// How far `color` lies outside, in its worst channel.
  constexpr int distance(Rgba8 color) const {
    int worst = 0;
    for (const Channel channel : channels) {
      worst = std::max({worst, low.*channel - color.*channel, color.*channel - high.*channel});
    }
    return worst;
  }
};

/// In the channel that differs most.
constexpr int color_distance(Rgba8 a, Rgba8 b) { return ColorRange{a, a}.distance(b); }

}  // namespace twinpipe
