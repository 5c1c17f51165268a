#pragma once

#include <string>
#include <vector>

/// What random shaders are made of. In a form, `$` and a type's letter stand for an expression of that type.
namespace twinpipe::test {

enum class Type : char {
  integer = 'i',
  unsigned_integer = 'u',
  boolean = 'b',
  real = 'f',
  vector = 'v',
  matrix = 'm',
  record = 'r'
};

/// With `exact`, every float is a small multiple of ¼ and nothing is undefined, so every conformant driver gives the
/// same result, however it fuses or reorders.
enum class Arithmetic { exact, inexact };

enum class Stage { vertex, fragment };

struct Form {
  Type type;
  std::string text;
};

/// A kind of variable. In its forms, `@` stands for its name.
struct VariableKind {
  std::string declaration;
  std::vector<Form> parts;
  std::string filling{};  ///< A statement that gives it its first value, if the declaration does not.
};

std::string type_name(Type type);

/// The form that keeps a value that is stored from growing.
std::string stored(Type type);

/// The form that gives an int which depends on all of `value`.
std::string digest(Type type, const std::string& value);

/// A variable of one value, and what can be selected from it.
VariableKind single_variable(Type type);
std::vector<VariableKind> array_variables();

std::vector<Form> operations(Arithmetic arithmetic, Stage stage);
std::vector<Form> uniform_reads();
std::vector<Form> input_reads(Arithmetic arithmetic, Stage stage);

/// All that comes before a shader's random part, but for the #version. It defines `note`, which mixes an int into the
/// result, and `finish`, which writes the outputs.
std::string preamble(Arithmetic arithmetic, Stage stage);

}  // namespace twinpipe::test
