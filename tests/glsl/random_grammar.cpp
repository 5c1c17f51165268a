#include "random_grammar.hpp"

#include <map>

namespace twinpipe::test {
namespace {

using enum Type;
using Forms = std::vector<Form>;

void add(Forms& forms, Type type, std::initializer_list<const char*> texts) {
  for (const char* text : texts) forms.push_back({type, text});
}

Forms exact_operations() {
  Forms forms;
  add(forms, integer,
      {"($i + $i)", "($i - $i)", "($i * $i)", "($i ^ $i)", "($i | $i)", "($i & $i)", "(~$i)", "($i >> ($i & 7))",
       "(($i & 1023) / (($i & 7) + 1))", "(($i & 1023) % (($i & 7) + 1))", "min($i, $i)", "max($i, $i)",
       "clamp($i, -3, 9)", "abs($i >> 1)", "sign($i)", "int($f)", "int($b)", "int($u)", "($b ? $i : $i)"});
  add(forms, unsigned_integer,
      {"($u + $u)", "($u * $u)", "($u << ($u & 31u))", "($u >> ($u & 31u))", "($u / ($u | 1u))", "($u % 7u)",
       "min($u, $u)", "uint($i)", "($b ? $u : $u)"});
  add(forms, boolean,
      {"($i < $i)", "(($i & 1) == 0)", "(($i & 3) != 1)", "(($i & 7) > ($i & 7))", "($u <= $u)", "($f < $f)",
       "($f >= $f)", "($b && $b)", "($b || $b)", "($b ^^ $b)", "(!$b)", "($b == $b)", "any(lessThan($v, $v))",
       "all(greaterThanEqual($v, $v))", "($v != $v)", "($r == $r)"});
  add(forms, real, {"($f + $f)",   "($f - $f)",        "(-$f)",          "($f * few($f) + $f)",
                    "min($f, $f)", "max($f, $f)",      "abs($f)",        "floor($f)",
                    "ceil($f)",    "trunc($f)",        "roundEven($f)",  "fract($f)",
                    "sign($f)",    "step($f, $f)",     "float($i & 31)", "float($u & 15u)",
                    "float($b)",   "dot($v, few($v))", "($b ? $f : $f)", "$v[index($i, 3)]"});
  add(forms, vector,
      {"($v + $v)", "($v - $f)", "($v * few($f))", "vec3($f, $f, $f)", "$v.zxy", "$v.yyx", "cross($v, few($v))",
       "max($v, $f)", "mix($v, $v, lessThan($v, $v))", "vec3($m * few($v).xy, $f)", "($b ? $v : $v)"});
  add(forms, matrix, {"($m + $m)", "transpose($m)", "mat2($v, $f)", "($m * mat2(few($v), 1.0))", "($b ? $m : $m)"});
  add(forms, record, {"Record($i, fold($v), int[3]($i, $i, 2))"});
  return forms;
}

void add_inexact_functions(Forms& forms) {
  for (const std::string name :
       {"radians", "degrees", "sin",   "cos", "tan", "asin", "acos", "atan", "sinh",        "cosh", "tanh",
        "asinh",   "acosh",   "atanh", "exp", "log", "exp2", "log2", "sqrt", "inversesqrt", "round"}) {
    forms.push_back({real, name + "($f * 0.13)"});
    forms.push_back({vector, name + "($v)"});
  }
  add(forms, real,
      {"($f * $f)",
       "($f / $f)",
       "($f * $f - $f * $f)",
       "atan($f, $f)",
       "pow($f, $f)",
       "pow($f, 2.0)",
       "mod($f, $f)",
       "mix($f, $f, $f)",
       "smoothstep($f, $f, $f)",
       "clamp($f, $f, $f)",
       "length($v)",
       "distance($v, $v)",
       "determinant($m)",
       "determinant(mat3($v, $v, $v))",
       "modf($f, ignored)",
       "intBitsToFloat($i)",
       "float($u)",
       "unpackHalf2x16($u).x",
       "unpackSnorm2x16($u).y",
       "unpackUnorm2x16($u).x"});
  add(forms, vector,
      {"normalize($v)", "reflect($v, $v)", "refract($v, $v, $f)", "faceforward($v, $v, $v)", "($v / $v)",
       "(inverse(outerProduct($v, $v) + mat3($f)) * $v)", "textureLod(image, $v.xy, $f).rgb",
       "textureGrad(image, $v.xy, $v.xy * 0.1, $v.yz * 0.1).rgb", "textureProjLod(image, $v, $f).gbr",
       "textureLodOffset(image, $v.xy, $f, ivec2(-2, 3)).rgb", "texelFetch(image, ivec2($v), $i & 7).rgb"});
  add(forms, matrix, {"inverse($m)", "($m * $m)", "matrixCompMult($m, $m)"});
  add(forms, boolean, {"isnan($f / $f)", "isinf($f / $f)", "(sqrt($f) != $f)"});
  add(forms, integer,
      {"($i / $i)", "($i % $i)", "($i << $i)", "floatBitsToInt($f)", "int($f * 1e9)", "numbers[$i + numbers[0]]",
       "textureSize(image, $i & 7).x"});
  add(forms, unsigned_integer,
      {"uint($f)", "($u % $u)", "packHalf2x16($v.xy)", "packSnorm2x16($v.xy)", "packUnorm2x16($v.xy)"});
}

/// Several times over, since it is these that divergence makes hard.
void add_derivatives(Forms& forms) {
  for (int i = 0; i < 3; ++i) {
    add(forms, real, {"dFdx($f)", "dFdy($f)", "fwidth($f)", "texture(image, $v.xy * 0.1).b"});
    add(forms, vector,
        {"dFdx($v)", "texture(image, $v.xy, $f).rgb", "textureProj(image, $v).rgb",
         "textureOffset(image, $v.xy * 0.1, ivec2(1, -1)).rgb"});
  }
}

constexpr const char* shared_text = R"(
precision highp float;
precision highp int;
struct Record { int id; vec3 v; int a[3]; };
uniform int numbers[8];
uniform vec3 vectors[5];
uniform bool flags[2];
uniform mat2 turn;
uniform highp sampler2D image;
uint trace = 1u;
float ignored;
void note(int x) { trace = (trace ^ (trace >> 15)) * 2654435761u + uint(x); }
int index(int i, int size) { return (i & 1023) % size; }
float few(float x) { return floor(clamp(x, -3.0, 3.0)); }
vec3 few(vec3 x) { return floor(clamp(x, -3.0, 3.0)); }
float fold(float x) { return FOLD(x); }
vec3 fold(vec3 x) { return FOLD(x); }
mat2 fold(mat2 x) { return mat2(FOLD(x[0]), FOLD(x[1])); }
int digest(float x) { return DIGEST(x); }
int digest(vec3 x) { return digest(x.x) + 67 * digest(x.y) + 4099 * digest(x.z); }
int digest(mat2 x) { return digest(vec3(x[0], x[1].x)) * 5 + digest(x[1].y); }
int digest(Record x) { return x.id + 3 * digest(x.v) + 5 * x.a[0] + 7 * x.a[1] + 11 * x.a[2]; }
)";

constexpr const char* vertex_text = R"(
in vec2 position;
in vec3 given;
flat out uint vertex_trace;
flat out vec3 corner;
out vec3 blend;
void finish() {
  float w = W;
  gl_Position = vec4(position * w, 0.0, w);
  vertex_trace = trace;
  corner = given;
  blend = given + float(trace & 7u);
}
)";

constexpr const char* fragment_text = R"(
flat in uint vertex_trace;
flat in vec3 corner;
in vec3 blend;
out vec4 color;
void finish() {
  note(int(vertex_trace));
  color = vec4(uvec4(trace, trace >> 8, trace >> 16, trace >> 24) & 255u) / 255.0;
}
)";

}  // namespace

std::string type_name(Type type) {
  static const std::map<Type, std::string> names{{integer, "int"},  {unsigned_integer, "uint"}, {boolean, "bool"},
                                                 {real, "float"},   {vector, "vec3"},           {matrix, "mat2"},
                                                 {record, "Record"}};
  return names.at(type);
}

std::string stored(Type type) {
  const std::string value{'$', static_cast<char>(type)};
  return type == real || type == vector || type == matrix ? "fold(" + value + ")" : value;
}

std::string digest(Type type, const std::string& value) {
  return (type == integer || type == unsigned_integer || type == boolean ? "int(" : "digest(") + value + ")";
}

VariableKind single_variable(Type type) {
  VariableKind kind{.declaration = type_name(type) + " @ = " + stored(type), .parts = {{type, "@"}}};
  if (type == vector)
    kind.parts.insert(kind.parts.end(), {{vector, "@.yzx"}, {real, "@.y"}, {real, "@[index($i, 3)]"}});
  if (type == matrix) kind.parts.push_back({real, "@[index($i, 2)][$i & 1]"});
  if (type == record)
    kind.parts.insert(kind.parts.end(), {{integer, "@.id"}, {vector, "@.v"}, {integer, "@.a[index($i, 3)]"}});
  return kind;
}

std::vector<VariableKind> array_variables() {
  return {
      {"int @[4]", {{integer, "@[$i & 3]"}, {integer, "@[2]"}}, "@ = int[4]($i, $i, 7, $i);"},
      {"bool @[2]", {{boolean, "@[$i & 1]"}}, "@ = bool[2]($b, $b);"},
      {"Record @[2]",
       {{record, "@[$i & 1]"}, {real, "@[$i & 1].v.z"}, {integer, "@[$i & 1].a[index($i, 3)]"}},
       "@ = Record[2]($r, $r);"},
      // Too large to be kept in registers. Small indices are likely, so that reads meet writes.
      {"int @[70]",
       {{integer, "@[index($i, 70)]"}, {integer, "@[$i & 3]"}, {integer, "@[1]"}},
       "for (int k = 0; k < 70; ++k) @[k] = k * 3 + $i;"},
      {"vec3 @[24]",
       {{vector, "@[index($i, 24)]"}, {real, "@[$i & 3].y"}, {real, "@[$i & 1][index($i, 3)]"}},
       "for (int k = 0; k < 24; ++k) @[k] = fold($v + float(k));"},
  };
}

std::vector<Form> operations(Arithmetic arithmetic, Stage stage) {
  Forms forms = exact_operations();
  if (arithmetic == Arithmetic::inexact) add_inexact_functions(forms);
  if (arithmetic == Arithmetic::inexact && stage == Stage::fragment) add_derivatives(forms);
  return forms;
}

std::vector<Form> uniform_reads() {
  return {{integer, "numbers[3]"},
          {integer, "numbers[$i & 7]"},
          {unsigned_integer, "uint(numbers[0])"},
          {boolean, "flags[0]"},
          {boolean, "flags[$i & 1]"},
          {real, "vectors[1].x"},
          {vector, "vectors[index($i, 5)]"},
          {matrix, "turn"},
          {record, "Record(numbers[1], vectors[0], int[3](4, numbers[2], 6))"}};
}

std::vector<Form> input_reads(Arithmetic arithmetic, Stage stage) {
  if (stage == Stage::vertex)
    return {{integer, "gl_VertexID"}, {integer, "int(given.x)"}, {real, "given.y"}, {vector, "given"}};
  Forms forms{{integer, "int(gl_FragCoord.x)"},
              {integer, "int(gl_FragCoord.y)"},
              {integer, "int(gl_FragCoord.x * 7.0 + gl_FragCoord.y * 13.0)"},
              {unsigned_integer, "vertex_trace"},
              {boolean, "gl_FrontFacing"},
              {real, "(gl_FragCoord.x - 12.0)"},
              {vector, "vec3(gl_FragCoord.yx - 9.0, corner.z)"}};
  if (arithmetic == Arithmetic::inexact)
    forms.insert(forms.end(), {{vector, "blend"}, {real, "blend.y"}, {real, "gl_FragCoord.w"}});
  return forms;
}

std::string preamble(Arithmetic arithmetic, Stage stage) {
  const std::string exact =
      "#define FOLD(x) fract(x * 0.03125) * 32.0 - 16.0\n#define DIGEST(x) int(x * 4.0)\n#define W 1.0";
  const std::string inexact =
      "#define FOLD(x) clamp(x, -50.0, 50.0)\n#define DIGEST(x) floatBitsToInt(x)\n#define W 2.0 + given.z * 0.1";
  return (arithmetic == Arithmetic::exact ? exact : inexact) + shared_text +
         (stage == Stage::vertex ? vertex_text : fragment_text);
}

}  // namespace twinpipe::test
