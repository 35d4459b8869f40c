// What LLVM's C API lacks for symbols and for named metadata.

#include <llvm/IR/Module.h>

using namespace llvm;

extern "C" {

bool offload_is_dso_local(LLVMValueRef Global) { return unwrap<GlobalValue>(Global)->isDSOLocal(); }

// Local linkage and non-default visibility imply dso_local, whatever is asked for.
void offload_set_dso_local(LLVMValueRef Global, bool On) {
  auto *Symbol = unwrap<GlobalValue>(Global);
  Symbol->setDSOLocal(On || Symbol->isImplicitDSOLocal());
}

size_t offload_comdat_size(LLVMValueRef Variable) {
  const Comdat *Group = unwrap<GlobalVariable>(Variable)->getComdat();
  return Group ? Group->getUsers().size() : 0;
}

void offload_clear_named_metadata(LLVMModuleRef M, const char *Name, size_t Length) {
  if (NamedMDNode *List = unwrap(M)->getNamedMetadata(StringRef(Name, Length)))
    List->clearOperands();
}
}
