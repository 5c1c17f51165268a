#include "expressions.hpp"

#include <fmt/format.h>

// Each expression has a row of four quads, and each quad shows the bits of one component.
namespace twinpipe::test {
namespace {

struct Variant {
  const char* name;
  bool in_vertex_stage;
  const char* always;  ///< A condition that is true.
};

constexpr std::array<Variant, 4> variants{{{"varying, in the fragment shader", false, "row >= 0"},
                                           {"varying, in the vertex shader", true, "row >= 0"},
                                           {"uniform", false, "is_set"},
                                           {"constant", false, "true"}}};

std::string evaluation(const std::vector<Expression>& expressions, const ExpressionShader& shader, const char* always) {
  std::string text = "bool always;\nvec2 p;\n#define V(x) (always ? (x) : (x) - (x))\n" + shader.declarations;
  text += fmt::format("\nvec4 evaluate(int row) {{\n  always = {};\n  vec4 value, result = vec4(0.0);\n", always);
  constexpr std::array padding{"vec4(float({}), 0, 0, 0)", "vec4(vec2({}), 0, 0)", "vec4(vec3({}), 0)", "vec4({})"};
  // All are evaluated outside the choice, where derivatives are defined.
  for (int row = 0; const Expression& expression : expressions) {
    text += fmt::format("  value = {}; if (row == {}) result = value;\n",
                        fmt::format(fmt::runtime(padding.at(expression.expected.size() - 1)), expression.text), row++);
  }
  return text + "  return result;\n}\n";
}

GlslSource source_for(const std::vector<Expression>& expressions, const ExpressionShader& shader,
                      const Variant& variant) {
  const std::string head = shader.version + "precision highp float; precision highp int; uniform bool is_set;\n";
  const std::string evaluate = evaluation(expressions, shader, variant.always);
  const bool early = variant.in_vertex_stage;
  constexpr const char* vertex = R"(in vec4 position;
    flat out vec4 passed;
    void main() {{
      gl_Position = vec4(position.xy, 0.0, 1.0);
      passed = {};
    }})";
  constexpr const char* fragment = R"(flat in vec4 passed;
    out vec4 color;
    void main() {{
      {};
      uint bits = floatBitsToUint(values[int(gl_FragCoord.x) / 2]);
      color = vec4(uvec4(bits, bits >> 8, bits >> 16, bits >> 24) & 255u) / 255.0;
      if (!is_set) discard;
    }})";
  return {.vertex = head + (early ? evaluate : "") +
                    fmt::format(vertex, early ? "evaluate(int(position.z))" : "position.zzzz"),
          .fragment = head + (early ? "" : evaluate) +
                      fmt::format(fragment, early ? "vec4 values = passed"
                                                  : "p = mod(floor(gl_FragCoord.xy), 2.0);\n"
                                                    "vec4 values = evaluate(int(passed.x))")};
}

Drawing rows_of_quads(int rows, const ExpressionShader& shader) {
  Drawing drawing{.size = {8, 2 * rows}, .vertices = {}, .uniforms = shader.uniforms, .sampler = shader.sampler};
  drawing.uniforms.push_back({"is_set", true});
  for (int row = 0; row < rows; ++row) {
    const auto z = static_cast<float>(row);
    const float low = 2 * z / static_cast<float>(rows) - 1, high = low + 2 / static_cast<float>(rows);
    drawing.vertices.insert(drawing.vertices.end(), {-1, low, z, 1, 9, low, z, 1, -1, high, z, 1});
  }
  return drawing;
}

void compare(const std::vector<Expression>& expressions, const Image& image, const char* where) {
  for (int y = image.size.height - 1; const Expression& expression : expressions) {
    for (int i = 0; const float expected : expression.expected) {
      EXPECT_NEAR(std::bit_cast<float>(image.at(2 * i, y)), expected, 1e-3F * std::max(std::abs(expected), 0.1F))
          << "component " << i << " of " << expression.text << " on " << where;
      ++i;
    }
    y -= 2;
  }
}

}  // namespace

void GlslExpressions::expect_values(const std::vector<Expression>& expressions, const ExpressionShader& shader) {
  check(expressions, shader, true);
}

void GlslExpressions::expect_values_on_cpu(const std::vector<Expression>& expressions, const ExpressionShader& shader) {
  check(expressions, shader, false);
}

void GlslExpressions::check(const std::vector<Expression>& expressions, const ExpressionShader& shader,
                            bool also_on_gl) {
  const Drawing drawing = rows_of_quads(static_cast<int>(expressions.size()), shader);
  for (const Variant& variant : variants) {
    if (variant.in_vertex_stage && !shader.runs_in_vertex_stage) continue;
    SCOPED_TRACE(variant.name);
    const ProgramDesc program = glsl_program(source_for(expressions, shader, variant));
    compare(expressions, draw_on_cpu(program, drawing).color, "the CPU");
    if (also_on_gl) compare(expressions, draw_on_gl(program, drawing).color, "gl");
  }
}

}  // namespace twinpipe::test
