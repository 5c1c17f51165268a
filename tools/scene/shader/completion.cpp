#include "twinpipe/tools/scene/shader/completion.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "twinpipe/pipeline/state/errors.hpp"
#include "twinpipe/tools/scene/shader/outline.hpp"

namespace twinpipe::shader_file {
namespace {

struct ShadertoyUniform {
  std::string_view type, name;
};

constexpr auto shadertoy_uniforms = std::to_array<ShadertoyUniform>({
    {"vec3", "iResolution"},
    {"float", "iTime"},
    {"float", "iTimeDelta"},
    {"int", "iFrame"},
    {"float", "iFrameRate"},
    {"vec4", "iMouse"},
    {"vec4", "iDate"},
    {"float", "iSampleRate"},
    {"float", "iChannelTime[4]"},
    {"vec3", "iChannelResolution[4]"},
    {"sampler2D", "iChannel0"},
    {"sampler2D", "iChannel1"},
    {"sampler2D", "iChannel2"},
    {"sampler2D", "iChannel3"},
});

/// Before GLSL 1.30 and ES 3.00 there are `attribute`, `varying` and gl_FragColor instead.
bool has_in_and_out(const Outline& outline) { return outline.version >= 130; }

std::string version_directive(const Outline& outline) {
  return outline.version_line.empty() ? "" : fmt::format("{}\n", outline.version_line);
}

/// The vertex shader's side of a fragment input.
std::string output_for(const Declaration& input, const Outline& outline) {
  const std::string_view storage = has_in_and_out(outline) ? "out" : "varying";
  std::vector<std::string_view> qualifiers = input.qualifiers;
  std::ranges::replace_if(qualifiers, [](std::string_view word) { return word == "in" || word == "varying"; }, storage);
  return fmt::format("{} vec2 {};\n", fmt::join(qualifiers, " "), input.name);
}

std::string vertex_shader(const Outline& outline) {
  std::string extension, outputs, assignments;
  std::set<std::string_view> names;  // The branches of an #if may each declare one.
  for (const Declaration& input : outline.declarations) {
    const bool is_uv = input.type == "vec2" && (input.has("in") || input.has("varying"));
    if (!is_uv || !names.insert(input.name).second) continue;
    if (input.has("location") && !outline.is_es) extension = "#extension GL_ARB_separate_shader_objects : enable\n";
    outputs += output_for(input, outline);
    assignments += fmt::format("  {} = twinpipe_corner * 0.5 + 0.5;\n", input.name);
  }
  return fmt::format(
      "{}{}{} vec2 twinpipe_corner;\n{}void main() {{\n{}  gl_Position = vec4(twinpipe_corner, 0.0, 1.0);\n}}\n",
      version_directive(outline), extension, has_in_and_out(outline) ? "in" : "attribute", outputs, assignments);
}

/// All of it comes before the user's text, whose macros therefore cannot reach it.
std::string shadertoy_preamble(const Outline& outline) {
  std::string text = version_directive(outline) + "#define HW_PERFORMANCE 1\n";
  if (outline.is_es) text += "precision highp float;\nprecision highp int;\nprecision highp sampler2D;\n";
  for (const auto& [type, declarator] : shadertoy_uniforms) {
    const std::string_view name = declarator.substr(0, declarator.find('['));
    if (std::ranges::find(outline.declarations, name, &Declaration::name) == outline.declarations.end()) {
      text += fmt::format("uniform {} {};\n", type, declarator);
    }
  }
  if (has_in_and_out(outline)) text += "out vec4 twinpipe_color;\n";
  return text + fmt::format(R"(void mainImage(out vec4, in vec2);
void main() {{
  vec4 color = vec4(0.0);
  mainImage(color, gl_FragCoord.xy);
  {} = vec4(color.rgb, 1.0);
}}
)",
                            has_in_and_out(outline) ? "twinpipe_color" : "gl_FragColor");
}

}  // namespace

GlslSource complete_program(std::string_view fragment, const std::string& file) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (fragment.starts_with(byte_order_mark)) fragment.remove_prefix(byte_order_mark.size());
  Outline outline = outline_of(fragment);
  GlslSource source{.fragment = std::string(fragment),
                    .vertex_origin = {fmt::format("the vertex shader made for {}", file)},
                    .fragment_origin = {file}};
  if (!outline.names_main && !outline.names_main_image) {
    throw FileError(fmt::format("{}: found neither main() nor mainImage(); a shader is GLSL text in UTF-8", file));
  }
  if (!outline.names_main) {
    if (outline.version_line.empty()) {
      outline.version_line = "#version 300 es";
      outline.version = 300;
      outline.is_es = true;
    } else {  // It moves to the top.
      source.fragment.erase(outline.version_line.begin() - fragment.begin(), outline.version_line.size());
    }
    const std::string preamble = shadertoy_preamble(outline);
    source.fragment.insert(0, preamble);
    source.fragment_origin.first_line -= static_cast<int>(std::ranges::count(preamble, '\n'));
  }
  source.vertex = vertex_shader(outline);
  return source;
}

}  // namespace twinpipe::shader_file
