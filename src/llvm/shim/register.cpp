// Registers the passes with LLVM 19 and later. Which names exist, and what they do, is decided in Rust.

#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

using namespace llvm;

namespace {

enum Phase { Named, Compile, Link };

struct Passes {
  bool (*Knows)(const char *Name, size_t Length);
  bool (*Run)(const char *Name, size_t Length, Phase When, LLVMModuleRef Module);
};

struct OffloadPass : PassInfoMixin<OffloadPass> {
  Passes Table;
  std::string Name;
  Phase When;

  OffloadPass(Passes Table, StringRef Name, Phase When) : Table(Table), Name(Name), When(When) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    return Table.Run(Name.data(), Name.size(), When, wrap(&M)) ? PreservedAnalyses::none()
                                                                  : PreservedAnalyses::all();
  }
  void printPipeline(raw_ostream &Out, function_ref<StringRef(StringRef)>) { Out << Name; }
  static StringRef name() { return "OffloadPass"; }
  static bool isRequired() { return true; }
};

} // namespace

extern "C" void offload_register(PassBuilder *Builder, Passes Table, const char *Default, size_t Length) {
  StringRef Everything(Default, Length);
  Builder->registerPipelineParsingCallback(
      [=](StringRef Name, ModulePassManager &Manager, ArrayRef<PassBuilder::PipelineElement> Inner) {
        if (!Inner.empty() || !Table.Knows(Name.data(), Name.size()))
          return false;
        Manager.addPass(OffloadPass(Table, Name, Named));
        return true;
      });
  auto Join = [=](Phase When) {
    return [=](ModulePassManager &Manager, OptimizationLevel) {
      Manager.addPass(OffloadPass(Table, Everything, When));
    };
  };
  Builder->registerPipelineStartEPCallback(Join(Compile));
  Builder->registerFullLinkTimeOptimizationEarlyEPCallback(Join(Link));
}
