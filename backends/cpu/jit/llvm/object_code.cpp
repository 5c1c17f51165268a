#include "twinpipe/backends/cpu/jit/llvm/object_code.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/ExecutionEngine/RTDyldMemoryManager.h>
#include <llvm/ExecutionEngine/RuntimeDyld.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/Memory.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

#include "twinpipe/backends/cpu/jit/llvm/code_generator.hpp"
#include "twinpipe/pipeline/state/errors.hpp"

namespace twinpipe::cpu::jit {
namespace {

/// The IR is already optimised, so only the code generator runs. At `None` its code is several times slower.
constexpr llvm::CodeGenOptLevel optimization = llvm::CodeGenOptLevel::Less;

class Generated final : public GeneratedModule {
 public:
  Generated(const ir::Function& function, const JitTarget& target) {
    context_.setDiscardValueNames(true);
    module_.setTargetTriple(llvm::sys::getProcessTriple());
    generate_entry(function, target, module_);
  }

  std::string digest() const override {
    llvm::SmallString<0> bytes;
    llvm::raw_svector_ostream stream(bytes);
    llvm::WriteBitcodeToFile(module_, stream);
    stream << LLVM_VERSION_STRING << static_cast<int>(optimization);
    return llvm::toHex(llvm::BLAKE3::hash(llvm::arrayRefFromStringRef(bytes)), true);
  }

  std::vector<std::byte> compile() override {
    [[maybe_unused]] static const bool has_failed =
        llvm::InitializeNativeTarget() || llvm::InitializeNativeTargetAsmPrinter();
    std::string problem;
    const llvm::Target* target = llvm::TargetRegistry::lookupTarget(module_.getTargetTriple(), problem);
    if (target == nullptr) throw UnsupportedError("LLVM cannot compile for this processor: " + problem);
    llvm::TargetOptions options;
    options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
    const std::unique_ptr<llvm::TargetMachine> machine(target->createTargetMachine(
        module_.getTargetTriple(), "", "", options, llvm::Reloc::PIC_, llvm::CodeModel::Small, optimization));
    module_.setDataLayout(machine->createDataLayout());

    llvm::SmallString<0> object;
    llvm::raw_svector_ostream stream(object);
    llvm::legacy::PassManager passes;
    if (machine->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile))
      throw UnsupportedError("LLVM cannot write object code for this processor");
    passes.run(module_);
    const auto bytes = std::as_bytes(std::span(object.data(), object.size()));
    return {bytes.begin(), bytes.end()};
  }

 private:
  llvm::LLVMContext context_;
  llvm::Module module_{"shader", context_};
};

/// The code finds its constants by 32-bit distances, so all its sections must come from one block. LLVM's own manager
/// maps each kind apart, and they can end up too far from each other.
class OneBlock final : public llvm::RTDyldMemoryManager {
 public:
  bool needsToReserveAllocationSpace() override { return true; }

  void reserveAllocationSpace(std::uintptr_t code, llvm::Align code_alignment, std::uintptr_t constants,
                              llvm::Align constant_alignment, std::uintptr_t data,
                              llvm::Align data_alignment) override {
    free_bytes_ =
        code + code_alignment.value() + constants + constant_alignment.value() + data + data_alignment.value();
    std::error_code error;
    block_ = llvm::sys::OwningMemoryBlock(llvm::sys::Memory::allocateMappedMemory(
        free_bytes_, nullptr, llvm::sys::Memory::MF_READ | llvm::sys::Memory::MF_WRITE, error));
    if (error) throw std::bad_alloc();
    free_ = block_.base();
  }

  std::uint8_t* allocateCodeSection(std::uintptr_t size, unsigned alignment, unsigned, llvm::StringRef) override {
    auto* section = static_cast<std::uint8_t*>(std::align(std::max(alignment, 1U), size, free_, free_bytes_));
    if (section == nullptr) throw std::bad_alloc();
    free_ = section + size;
    free_bytes_ -= size;
    return section;
  }

  /// The code writes to none of its data.
  std::uint8_t* allocateDataSection(std::uintptr_t size, unsigned alignment, unsigned id, llvm::StringRef name,
                                    bool) override {
    return allocateCodeSection(size, alignment, id, name);
  }

  /// Returns true if it fails.
  bool finalizeMemory(std::string*) override {
    return static_cast<bool>(llvm::sys::Memory::protectMappedMemory(
        block_.getMemoryBlock(), llvm::sys::Memory::MF_READ | llvm::sys::Memory::MF_EXEC));
  }

 private:
  llvm::sys::OwningMemoryBlock block_;
  void* free_ = nullptr;
  std::size_t free_bytes_ = 0;
};

class Loaded final : public MachineCode {
 public:
  explicit Loaded(const llvm::object::ObjectFile& object) {
    llvm::RuntimeDyld linker(memory_, memory_);
    linker.loadObject(object);
    linker.resolveRelocations();
    if (!linker.hasError() && !memory_.finalizeMemory(nullptr))
      entry_ = reinterpret_cast<ir::Entry>(linker.getSymbolLocalAddress(entry_name));
  }

  ir::Entry entry() const override { return entry_; }

 private:
  OneBlock memory_;
  ir::Entry entry_ = nullptr;
};

}  // namespace

std::unique_ptr<GeneratedModule> generate(const ir::Function& function, const JitTarget& target) {
  return std::make_unique<Generated>(function, target);
}

std::unique_ptr<MachineCode> load(std::span<const std::byte> object_code) {
  const llvm::StringRef bytes(reinterpret_cast<const char*>(object_code.data()), object_code.size());
  auto object = llvm::expectedToStdOptional(llvm::object::ObjectFile::createObjectFile({bytes, "shader"}));
  if (!object) return nullptr;
  auto loaded = std::make_unique<Loaded>(**object);
  return loaded->entry() != nullptr ? std::move(loaded) : nullptr;
}

}  // namespace twinpipe::cpu::jit
