#pragma once

#include "twinpipe/backends/host/host_texture.hpp"
#include "twinpipe/pipeline/device/backend.hpp"

/// What the two backends that run on the CPU share: resources in the process's own memory.
namespace twinpipe {

struct ByteStore : HostMemory {
  explicit ByteStore(const BufferDesc& desc) : HostMemory(desc.size) {}

  void update(const UpdateBuffer& update) { std::ranges::copy(update.bytes, bytes().subspan(update.offset).begin()); }
};

/// A backend that draws later keeps a share of the store, which so outlives the resource.
template <class Desc, class Store>
struct HostResource : Resource<Desc> {
  explicit HostResource(const Desc& resource_desc)
      : Resource<Desc>(resource_desc), store(std::make_shared<Store>(resource_desc)) {}

  std::shared_ptr<Store> store;
};

using HostTexture = HostResource<TextureDesc, TexelStore>;

/// Null for an empty handle.
inline TexelStore* texels_of(const Texture& texture) {
  return texture ? texture.as<HostTexture>().store.get() : nullptr;
}

}  // namespace twinpipe
