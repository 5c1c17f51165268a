#pragma once

#include <map>

#include "twinpipe/backends/cpu/tiered_program.hpp"
#include "twinpipe/backends/host/host_resources.hpp"

namespace twinpipe::cpu {

struct BufferStore : ByteStore {
  using ByteStore::ByteStore;

  /// The lowest and the highest index of each part that has been drawn since the last update, by type, first and count.
  std::map<std::tuple<IndexType, std::size_t, std::size_t>, std::array<std::uint32_t, 2>> index_ranges;
};

using CpuBuffer = HostResource<BufferDesc, BufferStore>;
using CpuProgram = HostResource<ProgramDesc, TieredProgram>;

/// Whether work that has not run yet reads or writes the store. Only such work and the resource hold a share of it.
template <class Store>
bool is_in_use(const std::shared_ptr<Store>& store) {
  return store.use_count() > 1;
}

/// Keeps stores alive, and marks them as in use.
class Holds {
 public:
  template <class Store>
  Store& hold(const std::shared_ptr<Store>& store) {
    if (!is_in_use(store)) stores_.push_back(store);
    return *store;
  }

  void release() { stores_.clear(); }

 private:
  std::vector<std::shared_ptr<void>> stores_;
};

}  // namespace twinpipe::cpu
