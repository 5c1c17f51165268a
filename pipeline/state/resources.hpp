#pragma once

#include <memory>

#include "twinpipe/pipeline/state/descriptors.hpp"
#include "twinpipe/pipeline/state/sampler.hpp"
#include "twinpipe/pipeline/state/vertex_layout.hpp"

namespace twinpipe {

class Backend;

/// What a backend keeps for one resource. Each backend derives its own.
template <class Desc>
struct Resource {
  explicit Resource(Desc resource_desc) : desc(std::move(resource_desc)) {}
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;

  const Desc desc;
  std::shared_ptr<Backend> owner;  ///< Set by the device; keeps the backend alive for the destructor.
};

/// A shared reference to a resource, which is freed with its last handle. It may outlive the device. A
/// default-constructed handle is empty.
template <class Desc>
class Handle {
 public:
  Handle() = default;
  explicit Handle(std::shared_ptr<Resource<Desc>> resource) : resource_(std::move(resource)) {}

  explicit operator bool() const { return resource_ != nullptr; }
  bool operator==(const Handle&) const = default;

  /// The handle must not be empty.
  const Desc& desc() const { return resource_->desc; }
  const Backend* owner() const { return resource_->owner.get(); }

  /// For the backend that made the resource.
  template <class Derived>
  Derived& as() const {
    return static_cast<Derived&>(*resource_);
  }

 private:
  std::shared_ptr<Resource<Desc>> resource_;
};

using Buffer = Handle<BufferDesc>;
using Texture = Handle<TextureDesc>;

/// The indices of a draw. With an empty buffer the draw is not indexed.
struct Indices {
  Buffer buffer{};
  IndexType type = IndexType::uint32;
};

/// Level 0 of the textures that a pass draws into. One of them may be empty; otherwise their sizes agree.
struct Target {
  Texture color{};
  Texture depth{};

  Size size() const { return (color ? color : depth).desc().size; }
  bool operator==(const Target&) const = default;
};

struct TextureBinding {
  Texture texture{};
  Sampler sampler{};
};

}  // namespace twinpipe
