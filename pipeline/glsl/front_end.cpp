#include "twinpipe/pipeline/glsl/front_end.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "twinpipe/pipeline/glsl/large_stack.hpp"
#include "twinpipe/pipeline/state/errors.hpp"
#include "twinpipe/pipeline/state/limits.hpp"

namespace twinpipe::glsl {
namespace {

constexpr int desktop_version = 110, es_version = 100;

/// ftransform() crashes the converter. As a macro it is refused like the other fixed-function names.
constexpr const char* usual_preamble = "#define ftransform() (gl_ModelViewProjectionMatrix * gl_Vertex)\n";

/// GLSL 1.10 gives vertex shaders texture2DLod and its kind, but glslang asks for the fragment stage's extension.
constexpr const char* vertex_lod_preamble =
    "#if defined GL_VERTEX_SHADER && !defined GL_ES\n#extension GL_ARB_shader_texture_lod : enable\n#endif\n";

/// WebGL 1 lets a global's initialiser read uniforms, as desktop GLSL does.
constexpr const char* es_preamble =
    "#ifdef GL_ES\n#extension GL_EXT_shader_non_constant_global_initializers : enable\n#endif\n";

/// The converter does not know the noise functions, which GLSL 4.40 and later define to be 0. Shaders often have
/// functions of their own by these names, so these macros come in only once it has complained.
constexpr const char* noise_preamble =
    "#define noise1(x) 0.0\n#define noise2(x) vec2(0.0)\n#define noise3(x) vec3(0.0)\n#define noise4(x) vec4(0.0)\n";

EShLanguage language_of(Stage stage) { return stage == Stage::vertex ? EShLangVertex : EShLangFragment; }

/// The values of gl_MaxVertexAttribs and its kind.
TBuiltInResource resources() {
  TBuiltInResource values = *GetDefaultResources();
  values.maxVertexAttribs = limits::max_vertex_attributes;
  values.maxVaryingFloats = values.maxVaryingComponents = limits::max_varying_components;
  values.maxVaryingVectors = values.maxVertexOutputVectors = values.maxFragmentInputVectors =
      limits::max_varying_components / 4;
  values.maxTextureImageUnits = values.maxVertexTextureImageUnits = values.maxCombinedTextureImageUnits =
      limits::max_samplers;
  values.maxDrawBuffers = 8;
  return values;
}

struct Complaint {
  int line;
  std::string message;
};

/// From lines such as "ERROR: 0:12: 'x' : undeclared identifier".
std::vector<Complaint> complaints_in(const char* log) {
  constexpr std::string_view mark = "ERROR: ";
  std::vector<Complaint> complaints;
  std::istringstream lines(log);
  for (std::string entry; std::getline(lines, entry);) {
    const bool is_summary = entry.find("compilation terminated") != std::string::npos ||
                            entry.find("compilation errors") != std::string::npos;
    if (!entry.starts_with(mark) || is_summary) continue;
    std::istringstream fields(entry.substr(mark.size()));
    int string_number = 0, line = 0;
    char colon = 0;
    if (!(fields >> string_number >> colon >> line >> colon)) {
      fields = std::istringstream(entry.substr(mark.size()));
      line = 0;
    }
    std::string message;
    std::getline(fields >> std::ws, message);
    if (message.starts_with("'' : ")) message.erase(0, message.find_first_not_of(' ', 4));
    complaints.push_back({line, message.substr(0, message.find_last_not_of(' ') + 1)});
  }
  if (complaints.empty()) complaints.push_back({0, log});
  return complaints;
}

/// The name with which a complaint's details end, as in `fragment stage: " vec4 tint"`. Empty if it has no details.
std::string subject_of(const std::string& complaint) {
  if (complaint.find('\n') == std::string::npos) return {};
  const std::string last_word = complaint.substr(complaint.find_last_of(' ') + 1);
  return last_word.substr(0, last_word.find_first_of("\"[("));
}

/// One try at the whole program.
class Attempt {
 public:
  Attempt(const PerStage<ShaderText>& shaders, int default_version, const char* more_preamble = "")
      : shaders_(shaders), preamble_(std::string(es_preamble) + usual_preamble + vertex_lod_preamble + more_preamble) {
    for (const Stage stage : all_stages) {
      if (!parse(stage, default_version)) return;
    }
    if (!program_.link(EShMsgDefault)) {
      fail_to_link();
      return;
    }
    for (const Stage stage : all_stages) convert(stage);
  }

  bool has_failed() const { return !error_.empty(); }
  bool lacks_a_function() const { return lacks_a_function_; }
  /// How far it came before it failed, for comparing.
  std::pair<int, int> progress() const { return progress_; }

  PerStage<Spirv> result() && {
    if (has_failed()) throw ShaderError(error_);
    return std::move(spirv_);
  }

 private:
  bool parse(Stage stage, int default_version) {
    glslang::TShader& shader = parsed_[stage].emplace(language_of(stage));
    const char* text = shaders_[stage].text.data();
    const auto length = static_cast<int>(shaders_[stage].text.size());
    shader.setStringsWithLengths(&text, &length, 1);
    shader.setPreamble(preamble_.c_str());
    const TBuiltInResource limits = resources();
    if (shader.parse(&limits, default_version, false, EShMsgDefault)) {
      program_.addShader(&shader);
      progress_ = {static_cast<int>(stage) + 1, 0};
      return true;
    }
    constexpr std::size_t most_shown = 5;
    std::vector<Complaint> complaints = complaints_in(shader.getInfoLog());
    // After a bad #version, the rest mislead.
    const bool is_version = complaints.front().message.find("#version") != std::string::npos;
    complaints.resize(is_version ? 1 : std::min(complaints.size(), most_shown));
    progress_.second = complaints.front().line;
    for (const Complaint& complaint : complaints)
      add_error(shaders_[stage].describe(complaint.line, complaint.message));
    return false;
  }

  /// glslang gives no line, but names the variable on the lines after its complaint.
  void fail_to_link() {
    std::string log = program_.getInfoLog();
    log.erase(log.find_last_not_of("\n ") + 1);
    const Stage stage = log.find("Linking vertex stage:") != std::string::npos ? Stage::vertex : Stage::fragment;
    // What is left of the first "ERROR: Linking ... stages: Types must match".
    if (const std::size_t start = log.find("ERROR: "); start != std::string::npos) log.erase(0, start + 7);
    if (log.starts_with("Linking ")) log.erase(0, log.find(": ") + 2);
    log = log.substr(0, log.find("\nERROR: "));
    constexpr std::string_view unnamed = "unknown stage stage";
    if (const std::size_t at = log.find(unnamed); at != std::string::npos)
      log.replace(at, unnamed.size(), "vertex stage");
    add_error(shaders_[stage].describe(shaders_[stage].line_of(subject_of(log)), "link error: " + log));
  }

  void convert(Stage stage) {
    spv::SpvBuildLogger logger;
    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    glslang::GlslangToSpv(*program_.getIntermediate(language_of(stage)), spirv_[stage], &logger, &options);
    if (const std::string log = logger.getAllMessages(); !log.empty()) {
      lacks_a_function_ = true;
      add_error(shaders_[stage].describe(0, "uses a feature that is not supported: " + log));
    }
  }

  void add_error(const std::string& message) { error_ += (error_.empty() ? "" : "\n") + message; }

  const PerStage<ShaderText>& shaders_;
  std::string preamble_;
  PerStage<std::optional<glslang::TShader>> parsed_;
  glslang::TProgram program_;  // After the shaders, so that it goes first.
  PerStage<Spirv> spirv_;
  std::string error_;
  std::pair<int, int> progress_;
  bool lacks_a_function_ = false;
};

bool has_version(const ShaderText& shader) {
  const std::size_t word = shader.position_of("version");
  if (word == std::string::npos || word == 0) return false;
  const std::size_t before = shader.text.find_last_not_of(" \t", word - 1);
  return before != std::string::npos && shader.text[before] == '#';
}

PerStage<Spirv> compile_in_some_version(PerStage<ShaderText>& shaders) {
  [[maybe_unused]] static const bool is_initialized = glslang::InitializeProcess();

  Attempt first(shaders, desktop_version);
  if (first.lacks_a_function()) return Attempt(shaders, desktop_version, noise_preamble).result();
  if (!first.has_failed() || std::ranges::all_of(shaders, has_version)) return std::move(first).result();

  PerStage<ShaderText> as_es = shaders;
  for (ShaderText& shader : as_es) {
    if (has_version(shader)) continue;
    shader.text.insert(0, fmt::format("#version {}\n", es_version));
    --shader.origin.first_line;
  }
  Attempt second(as_es, es_version);
  // If both fail, the one that came further is the one that was meant. The second's lines are one more.
  const auto [stages, line] = first.progress();
  if (second.has_failed() && second.progress() <= std::pair(stages, line + 1)) return std::move(first).result();
  PerStage<Spirv> spirv = std::move(second).result();
  shaders = std::move(as_es);
  return spirv;
}

}  // namespace

PerStage<Spirv> compile_to_spirv(PerStage<ShaderText>& shaders) {
  // glslang recurses once for each term of a long expression, with some 700 bytes of stack, and a term can be two
  // characters.
  constexpr std::size_t base_stack = std::size_t{16} << 20, stack_per_character = 1024;
  std::size_t characters = 0;
  for (const ShaderText& shader : shaders) characters = std::max(characters, shader.text.size());
  PerStage<Spirv> spirv;
  run_with_stack(base_stack + stack_per_character * characters, [&] { spirv = compile_in_some_version(shaders); });
  return spirv;
}

}  // namespace twinpipe::glsl
