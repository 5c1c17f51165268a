#pragma once

#include <algorithm>

#include "twinpipe/pipeline/shader/program.hpp"
#include "twinpipe/pipeline/shader/shader_types.hpp"

/// Walks the structs of a C++ shader.
namespace twinpipe {

template <std::size_t>
struct Anything {
  template <class T>
  operator T() const;
};

/// Whether every member of an aggregate is in its TWINPIPE_MEMBERS: if so, it takes no more initialisers than that.
template <class Struct>
constexpr bool lists_every_member() {
  if constexpr (std::is_empty_v<Struct>) {
    return true;
  } else {
    return []<std::size_t... i>(std::index_sequence<i...>) {
      return !requires { Struct{Anything<i>()...}; };
    }(std::make_index_sequence<std::tuple_size_v<decltype(std::declval<Struct>().members())> + 1>{});
  }
}

template <class Struct, class Visitor>
void for_each_member(Struct& object, Visitor visit) {
  static_assert(lists_every_member<Struct>(), "a member is missing from TWINPIPE_MEMBERS");
  if constexpr (!std::is_empty_v<Struct>) std::apply([&](auto&... member) { (visit(member), ...); }, object.members());
}

/// Calls `visit(component, index)` for each float of a struct of floats and vectors.
template <class Struct, class Visitor>
void for_each_component(Struct& object, Visitor visit) {
  int index = 0;
  for_each_member(object, [&]<class Member>(Member& member) {
    if constexpr (Vector<std::remove_const_t<Member>>) {
      unrolled<Member::RowsAtCompileTime>([&](int i) { visit(member[i], index++); });
    } else {
      visit(member, index++);
    }
  });
}

/// Takes the first name off a list such as "a, b, c".
inline std::string next_name(std::string_view& names) {
  names.remove_prefix(std::min(names.find_first_not_of(", "), names.size()));
  const std::string_view name = names.substr(0, names.find_first_of(", "));
  names.remove_prefix(name.size());
  return std::string(name);
}

/// Calls `visit(name, member)` for each member of a default-constructed Struct.
template <class Struct, class Visitor>
void for_each_named_member(Visitor visit) {
  if constexpr (!std::is_empty_v<Struct>) {
    const Struct object{};
    std::string_view names = Struct::member_names;
    for_each_member(object, [&](const auto& member) { visit(next_name(names), member); });
  }
}

template <class Info, class Struct>
std::vector<Info> describe_variables() {
  std::vector<Info> variables;
  for_each_named_member<Struct>([&]<class Member>(std::string name, const Member&) {
    static_assert(std::same_as<ComponentOf<Member>, Single> && component_count<Member> <= 4,
                  "attributes and varyings are F, Vec2<F>, Vec3<F> or Vec4<F>");
    variables.push_back({std::move(name), component_count<Member>});
  });
  return variables;
}

/// How a uniform of type T lies in the uniform bytes. T is a float, int, bool, float vector or square float matrix, or
/// a std::array of one of them.
template <class T>
struct UniformCodec {
  static constexpr UniformType type = [] {
    if constexpr (std::same_as<T, float>) {
      return UniformType::float1;
    } else if constexpr (std::same_as<T, int>) {
      return UniformType::int1;
    } else if constexpr (std::same_as<T, bool>) {
      return UniformType::bool1;
    } else {
      static_assert(std::same_as<typename T::Scalar, float> && !T::IsRowMajor);
      return std::ranges::find_if(enum_table<UniformType>,
                                  [](const UniformTypeRow& row) {
                                    return row.rows == T::RowsAtCompileTime && row.columns == T::ColsAtCompileTime;
                                  })
          ->value;
    }
  }();
  static constexpr int count = 1;
  static constexpr std::size_t bytes = describe(type).bytes();

  static void write(const T& value, std::byte* to) {
    if constexpr (std::is_class_v<T>)
      std::memcpy(to, value.data(), bytes);
    else
      registers::store(to, +value);
  }

  static void read(const std::byte* from, T& value) {
    if constexpr (std::is_class_v<T>)
      unrolled<T::SizeAtCompileTime>(
          [&](int i) { value.coeffRef(i) = registers::load<float>(from + i * sizeof(float)); });
    else
      value = static_cast<T>(registers::load<decltype(+value)>(from));
  }
};

template <class T, std::size_t Count>
struct UniformCodec<std::array<T, Count>> {
  using Element = UniformCodec<T>;
  static constexpr UniformType type = Element::type;
  static constexpr int count = Count;
  static constexpr std::size_t bytes = Count * Element::bytes;

  static void write(const std::array<T, Count>& values, std::byte* to) {
    for (std::size_t i = 0; i < Count; ++i) Element::write(values[i], to + i * Element::bytes);
  }

  static void read(const std::byte* from, std::array<T, Count>& values) {
    for (std::size_t i = 0; i < Count; ++i) Element::read(from + i * Element::bytes, values[i]);
  }
};

template <class T>
void append_uniform(const T& value, std::vector<std::byte>& bytes) {
  const std::size_t offset = bytes.size();
  bytes.resize(offset + UniformCodec<T>::bytes);
  UniformCodec<T>::write(value, &bytes[offset]);
}

}  // namespace twinpipe
