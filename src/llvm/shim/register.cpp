// Registers the passes with LLVM 19 and later. Which names exist, and what they do, is decided in Rust.

#include <llvm/IR/InstIterator.h>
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

// We hide some stack variables from openmp-opt behind `llvm.launder.invariant.group`. Up to LLVM 20 SROA looks through
// that call once inlining has left only loads and stores. This does the same for later versions. An argument that was
// hidden for the sake of one call comes back when that call is gone, wherever it points.
struct RevealPass : PassInfoMixin<RevealPass> {
  static bool isOnlyAccessed(Value *Address) {
    SmallVector<Value *> Pending{Address};
    while (!Pending.empty())
      for (Use &Operand : Pending.pop_back_val()->uses()) {
        User *By = Operand.getUser();
        if (isa<GetElementPtrInst, AddrSpaceCastInst>(By))
          Pending.push_back(By);
        else if (!isa<LoadInst>(By) && !(isa<StoreInst>(By) && Operand.getOperandNo() == 1))
          return false;
      }
    return true;
  }

  static bool isNeedless(Instruction &Hidden) {
    if (Hidden.getMetadata("offload.argument"))
      return none_of(Hidden.users(), [](User *By) { return isa<CallBase>(By) && !isa<IntrinsicInst>(By); });
    return LLVM_VERSION_MAJOR >= 21 && Hidden.getMetadata("offload.obscure") &&
           isa<AllocaInst>(Hidden.getOperand(0)->stripInBoundsConstantOffsets()) && isOnlyAccessed(&Hidden);
  }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    PreservedAnalyses Kept = PreservedAnalyses::all();
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (I.isLaunderOrStripInvariantGroup() && isNeedless(I)) {
        I.replaceAllUsesWith(I.getOperand(0));
        I.eraseFromParent();
        Kept = PreservedAnalyses::allInSet<CFGAnalyses>();
      }
    return Kept;
  }
  static StringRef name() { return "OffloadRevealPass"; }
};

// Lets the link inline the functions that only the compile step was to leave alone.
struct InlineAtLinkPass : PassInfoMixin<InlineAtLinkPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    PreservedAnalyses Kept = PreservedAnalyses::all();
    for (Function &F : M)
      if (F.hasFnAttribute("offload-inline-at-link")) {
        F.removeFnAttr("offload-inline-at-link");
        F.removeFnAttr(Attribute::NoInline);
        Kept = PreservedAnalyses::none();
      }
    return Kept;
  }
  static StringRef name() { return "OffloadInlineAtLinkPass"; }
};

} // namespace

extern "C" void offload_register(PassBuilder *Builder, Passes Table, const char *Default, size_t Length,
                                 const char *const *Late) {
  // flang 22 loads a plugin twice into a device job. A builder keeps its token for as long as it lives, so a later one at
  // the same address is not taken for it.
  static thread_local std::weak_ptr<PassBuilder *> Last;
  if (auto Known = Last.lock(); Known && *Known == Builder)
    return;
  auto Token = std::make_shared<PassBuilder *>(Builder);
  Last = Token;

  StringRef Everything(Default, Length);
  Builder->registerPipelineParsingCallback(
      [Table, Token](StringRef Name, ModulePassManager &Manager, ArrayRef<PassBuilder::PipelineElement> Inner) {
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
  Builder->registerPipelineEarlySimplificationEPCallback([Table, Name = Late[0]](ModulePassManager &Manager, auto...) {
    Manager.addPass(OffloadPass(Table, Name, Compile));
  });
  Builder->registerOptimizerLastEPCallback([Table, Name = Late[1]](ModulePassManager &Manager, auto...) {
    Manager.addPass(InlineAtLinkPass());
    Manager.addPass(OffloadPass(Table, Name, Compile));
  });
  // The first comes right after the inliner, and so before SROA. A link has only the second.
  Builder->registerCGSCCOptimizerLateEPCallback([](CGSCCPassManager &Manager, OptimizationLevel) {
    Manager.addPass(createCGSCCToFunctionPassAdaptor(RevealPass()));
  });
  Builder->registerPeepholeEPCallback([](FunctionPassManager &Manager, OptimizationLevel) { Manager.addPass(RevealPass()); });
}
