#include "twinpipe/pipeline/glsl/large_stack.hpp"

#include <future>
#include <new>

#include <pthread.h>

namespace twinpipe::glsl {

// std::thread cannot choose its stack's size.
void run_with_stack(std::size_t bytes, const std::function<void()>& work) {
  std::packaged_task<void()> task(work);
  const auto start = [](void* argument) -> void* {
    (*static_cast<std::packaged_task<void()>*>(argument))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, start, &task);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::bad_alloc();
  pthread_join(thread, nullptr);
  task.get_future().get();
}

}  // namespace twinpipe::glsl
