#include "random_shader.hpp"

#include <array>

#include <fmt/format.h>

#include "random_expressions.hpp"

// C++ does not fix the order in which arguments are evaluated either, so each statement here draws at random once.
namespace twinpipe::test {
namespace {

constexpr std::array any_type{Type::integer, Type::integer, Type::unsigned_integer, Type::boolean,
                              Type::real,    Type::vector,  Type::matrix,           Type::record};
constexpr int max_trips = 4;
constexpr int max_depth = 5;
/// Statements that one call may run. It keeps a shader far below the loop limits of drivers.
constexpr int max_cost = 600;

struct Parameter {
  std::string qualifier;
  Type type;
};

struct Function {
  std::string name{};
  std::vector<Parameter> parameters{};
  int cost = 0;
};

/// Where a statement stands. A nested block gets a copy.
struct Context {
  Scope scope{};
  int depth = 1;
  int repeats = 1;   ///< How often the enclosing loops may run it.
  int switches = 0;  ///< Between it and the innermost loop.
  bool can_break = false;
  bool in_main = false;
};

std::string named(std::string form, const std::string& name) {
  for (std::size_t at = form.find('@'); at != std::string::npos; at = form.find('@')) form.replace(at, 1, name);
  return form;
}

class ShaderWriter {
 public:
  ShaderWriter(Random& random, Arithmetic arithmetic, Stage stage)
      : random_(random), arithmetic_(arithmetic), stage_(stage), expressions_(random, arithmetic, stage) {}

  std::string write() {
    Context global{.scope = {.read_only = input_reads(arithmetic_, stage_)}};
    std::string fillings;
    for (int i = random_.integer(1, 3); i > 0; --i) fillings += declare_global(global);
    for (int i = random_.integer(0, 3); i > 0; --i) write_function(global);
    text_ += "void main() {\n" + fillings;
    global.in_main = true;
    write_body(global, stage_ == Stage::fragment ? 24 : 10);
    return preamble(arithmetic_, stage_) + text_ + "  finish();\n}\n";
  }

 private:
  std::string fresh(const char* stem) { return fmt::format("{}{}", stem, ++names_); }

  void line(const Context& at, const std::string& form) {
    text_ += std::string(std::size_t{2} * at.depth, ' ') + expressions_.expand(form, at.scope, 2) + "\n";
    cost_ += at.repeats;
  }

  static void bring_into_scope(Context& at, const VariableKind& kind, const std::string& name) {
    for (const Form& part : kind.parts) at.scope.variables.push_back({part.type, named(part.text, name)});
  }

  /// Returns the statement that gives the variable its first value.
  std::string declare_global(Context& at) {
    const Type type = random_.pick(any_type);
    VariableKind kind{type_name(type) + " @", single_variable(type).parts, "@ = " + stored(type) + ";"};
    if (random_.one_in(3)) kind = random_.pick(array_variables());
    const std::string name = fresh("g");
    text_ += named(kind.declaration, name) + ";\n";
    const std::string filling = expressions_.expand(named(kind.filling, name), at.scope, 1);
    bring_into_scope(at, kind, name);
    return "  " + filling + "\n";
  }

  std::string declare(Context& at, const VariableKind& kind) {
    const std::string name = fresh("v");
    line(at, named(kind.declaration + "; " + kind.filling, name));
    bring_into_scope(at, kind, name);
    return name;
  }

  void write_function(Context at) {
    Function function{.name = fresh("f")};
    std::string list, first_values;
    for (int i = random_.integer(0, 3); i > 0; --i) {
      const Parameter parameter{random_.pick(std::array{"in", "out", "inout"}), random_.pick(any_type)};
      const std::string name = fresh("p");
      list += fmt::format("{}{} {} {}", list.empty() ? "" : ", ", parameter.qualifier, type_name(parameter.type), name);
      if (parameter.qualifier == "out")
        first_values += expressions_.expand(fmt::format("  {} = {};\n", name, stored(parameter.type)), at.scope, 1);
      bring_into_scope(at, single_variable(parameter.type), name);
      function.parameters.push_back(parameter);
    }
    text_ += fmt::format("int {}({}) {{\n{}", function.name, list, first_values);
    write_body(at, 6);
    line(at, "return $i;");
    text_ += "}\n";
    function.cost = cost_;
    functions_.push_back(function);
  }

  void write_body(Context& at, int statements) {
    cost_ = 0;
    remaining_ = statements;
    const std::size_t outer = at.in_main ? 0 : at.scope.variables.size();
    declare(at, single_variable(Type::integer));
    while (remaining_ > 0) write_statement(at);
    for (std::size_t i = outer; i < at.scope.variables.size(); ++i) write_note(at, at.scope.variables[i]);
  }

  void write_note(const Context& at, const Form& value) {
    const std::string read = expressions_.expand(value.text, at.scope, 0);
    line(at, "note(" + digest(value.type, read) + ");");
  }

  /// `opening` ends in a brace.
  void write_block(const Context& at, const std::string& opening, Context inner, const std::string& closing = "}") {
    line(at, opening);
    ++inner.depth;
    for (int i = random_.integer(1, 3); i > 0; --i) write_statement(inner);
    if (random_.one_in(2)) write_note(inner, random_.pick(inner.scope.variables));
    if (random_.one_in(8)) line(inner, jump(inner));
    line(at, closing);
  }

  void write_statement(Context& at) {
    using Writer = void (ShaderWriter::*)(Context&);
    constexpr std::array<Writer, 8> simple{&ShaderWriter::write_assignment,  &ShaderWriter::write_assignment,
                                           &ShaderWriter::write_assignment,  &ShaderWriter::write_call,
                                           &ShaderWriter::write_declaration, &ShaderWriter::write_guarded_jump,
                                           &ShaderWriter::write_call,        &ShaderWriter::write_computed_note};
    constexpr std::array<Writer, 5> nested{&ShaderWriter::write_if, &ShaderWriter::write_if, &ShaderWriter::write_loop,
                                           &ShaderWriter::write_loop, &ShaderWriter::write_switch};
    const bool may_nest = --remaining_ > 0 && at.depth < max_depth;
    (this->*(may_nest && random_.integer(1, 5) <= 2 ? random_.pick(nested) : random_.pick(simple)))(at);
  }

  void write_computed_note(Context& at) {
    const Type type = random_.pick(any_type);
    line(at, "note(" + digest(type, {'$', static_cast<char>(type)}) + ");");
  }

  void write_declaration(Context& at) {
    const bool is_array = at.repeats <= max_trips && random_.one_in(3);
    declare(at, is_array ? random_.pick(array_variables()) : single_variable(random_.pick(any_type)));
  }

  void write_assignment(Context& at) {
    const Form target = random_.pick(at.scope.variables);
    const std::string place = expressions_.expand(target.text, at.scope, 1);
    if (target.type == Type::integer && random_.one_in(2))
      line(at, place + random_.pick(std::array{" += $i;", " ^= $i;", "++;", "--;"}));
    else
      line(at, place + " = " + uniform_at_times(at, stored(target.type)) + ";");
  }

  /// Uniform values and conditions take paths of their own through the compiler.
  std::string uniform_at_times(const Context& at, const std::string& form) {
    return expressions_.expand(form, random_.one_in(4) ? Scope{} : at.scope, 2);
  }

  /// Declares the variables that the call may write, so that none is passed twice. Empty if no function fits.
  std::string call(Context& at) {
    if (functions_.empty()) return {};
    const Function function = random_.pick(functions_);
    if (cost_ + function.cost * at.repeats > max_cost) return {};
    cost_ += function.cost * at.repeats;
    std::string list;
    for (const Parameter& parameter : function.parameters) {
      list += list.empty() ? "" : ", ";
      list += parameter.qualifier == "in" ? stored(parameter.type) : declare(at, single_variable(parameter.type));
    }
    return function.name + "(" + list + ")";
  }

  void write_call(Context& at) {
    std::string made = call(at);
    if (made.empty()) made = "int(trace++ >> 9)";
    const char* const form =
        random_.pick(std::array{"@", "$b ? @ : $i", "$b ? $i : @", "int($b && @ > 2)", "int($b || (@ & 1) == 0)"});
    declare(at, {"int @ = " + named(form, made), {{Type::integer, "@"}}});
  }

  std::string jump(const Context& at) {
    // Mesa 22 takes a `continue` inside two switches to repeat the outer switch.
    const bool suits_drivers = at.switches < 2 || arithmetic_ == Arithmetic::inexact;
    if (at.repeats > 1 && random_.one_in(3) && suits_drivers) return "continue;";
    if (at.can_break && !random_.one_in(3)) return "break;";
    // These end all that follows, so only some invocations may take them.
    if (stage_ == Stage::fragment && random_.one_in(3)) return "if ((trace & 48u) == 16u) discard;";
    return at.in_main ? "if ((trace & 6u) == 4u) { finish(); return; }" : "return $i;";
  }

  void write_guarded_jump(Context& at) {
    const std::string condition = uniform_at_times(at, "$b");
    line(at, fmt::format("if ({}) {{ note({}); {} }}", condition, ++names_, jump(at)));
  }

  void write_if(Context& at) {
    write_block(at, "if (" + uniform_at_times(at, "$b") + ") {", at);
    if (random_.one_in(4)) write_block(at, "else if ($b) {", at);
    if (random_.one_in(2)) write_block(at, "else {", at);
  }

  /// The counter is read-only and steps before a `continue` can skip it, so every loop ends.
  void write_loop(Context& at) {
    const std::string counter = fresh("n");
    const std::string bound = uniform_at_times(at, random_.pick(std::array{"3", "($i & 3)", "($i & 3) + 1"}));
    const int kind = random_.integer(0, 3);
    Context inner = at;
    inner.repeats *= max_trips;
    inner.switches = 0;
    inner.can_break = true;
    inner.scope.read_only.insert(inner.scope.read_only.end(), 3, {Type::integer, counter});
    if (kind == 0) {
      write_block(at, named("for (int @ = 0; @ < " + bound + "; ++@) {", counter), inner);
      return;
    }
    line(at, "int " + counter + " = 0;");
    if (kind == 1) write_block(at, named("while (@++ < " + bound + " && ($b || @ < 3)) {", counter), inner);
    if (kind == 2) write_block(at, "do {", inner, named("} while (++@ < " + bound + ");", counter));
    if (kind == 3) write_block(at, named("for (;;) { if (++@ > " + bound + ") break;", counter), inner);
    // Each invocation must keep the count with which it left.
    at.scope.read_only.push_back({Type::integer, counter});
    line(at, "note(" + counter + ");");
  }

  void write_switch(Context& at) {
    line(at, "switch (" + uniform_at_times(at, "$i & 3") + ") {");
    Context inner = at;
    inner.can_break = true;
    ++inner.switches;
    const int first = random_.integer(0, 3), count = random_.integer(1, 4), default_place = random_.integer(0, 4);
    for (int i = 0; i < count; ++i) {
      std::string label = i == default_place ? "default:" : fmt::format("case {}:", (first + i) % 4);
      if (i == 0 && count < 4 && random_.one_in(3)) label += fmt::format(" case {}:", (first + 3) % 4);
      write_block(at, label + " {", inner, random_.one_in(3) ? "}" : "} break;");
    }
    line(at, "}");
  }

  Random& random_;
  Arithmetic arithmetic_;
  Stage stage_;
  RandomExpressions expressions_;
  std::vector<Function> functions_;
  std::string text_;
  int names_ = 0;
  int remaining_ = 0;  ///< Statements, in the function being written.
  int cost_ = 0;       ///< Of that function so far.
};

}  // namespace

std::string random_shader(Random& random, Arithmetic arithmetic, Stage stage) {
  return ShaderWriter(random, arithmetic, stage).write();
}

}  // namespace twinpipe::test
