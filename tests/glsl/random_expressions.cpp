#include "random_expressions.hpp"

#include <fmt/format.h>

namespace twinpipe::test {

std::string RandomExpressions::expand(const std::string& form, const Scope& scope, int depth) {
  std::string text;
  for (std::size_t i = 0; i < form.size(); ++i) {
    if (form[i] == '$')
      text += expression(static_cast<Type>(form[++i]), scope, depth);
    else
      text += form[i];
  }
  return text;
}

std::string RandomExpressions::expression(Type type, const Scope& scope, int depth) {
  std::vector<std::string> choices;
  const auto offer = [&](const std::vector<Form>& forms) {
    for (const Form& form : forms) {
      // A read may take an index, which may be a read, and so on: that ends one level below the operations.
      if (form.type == type && (depth >= 0 || form.text.find('$') == std::string::npos)) choices.push_back(form.text);
    }
  };
  if (depth > 0 && !random_.one_in(4)) offer(operations_);
  if (choices.empty() && !random_.one_in(3)) offer(scope.variables);
  if (choices.empty() && !random_.one_in(3)) offer(scope.read_only);
  if (choices.empty() && (type == Type::record || random_.one_in(2))) offer(uniforms_);
  return choices.empty() ? literal(type) : expand(random_.pick(choices), scope, depth - 1);
}

std::string RandomExpressions::literal(Type type) {
  const int number = random_.integer(-4, 12);
  switch (type) {
    case Type::integer: return fmt::format("({})", number);
    case Type::unsigned_integer: return fmt::format("{}u", number + 4);
    case Type::boolean: return number % 2 == 0 ? "true" : "false";
    default: return fmt::format("{}({:.2f})", type_name(type), number * 0.25);
  }
}

}  // namespace twinpipe::test
