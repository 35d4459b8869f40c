// The variables that debug information declares: in intrinsics up to LLVM 18, in records from 19 on.

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

// Mirrors RawDeclaration in debug.rs.
struct OffloadDeclaration {
  LLVMValueRef Address;
  const char *Name;
  size_t NameLength;
  const char *File;
  size_t FileLength;
  unsigned Line, Column;
};

extern "C" void offload_declarations(LLVMValueRef F, void (*Visit)(void *, const OffloadDeclaration *), void *State) {
  auto Report = [&](auto &Declare) {
    const DILocation *At = Declare.getDebugLoc().get();
    if (!At || !Declare.getVariable())
      return;
    StringRef Name = Declare.getVariable()->getName(), File = At->getFilename();
    OffloadDeclaration Found{wrap(Declare.getAddress()), Name.data(), Name.size(), File.data(), File.size(),
                             At->getLine(), At->getColumn()};
    Visit(State, &Found);
  };
  for (Instruction &I : instructions(unwrap<Function>(F))) {
#if LLVM_VERSION_MAJOR >= 19
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (Record.isDbgDeclare() || Record.isDbgAssign())
        Report(Record);
#endif
#if LLVM_VERSION_MAJOR <= 20
    if (auto *Declare = dyn_cast<DbgDeclareInst>(&I))
      Report(*Declare);
    else if (auto *Assign = dyn_cast<DbgAssignIntrinsic>(&I))
      Report(*Assign);
#endif
  }
}
