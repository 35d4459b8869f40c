// What LLVM's C API lacks, as flat functions over its handles. Nothing here makes a decision.

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace {

const char *const RemarkPass = "openmp-offload";

template <typename Remark> bool emit(Value *Subject, StringRef Name, StringRef Text) {
  auto *At = dyn_cast<Instruction>(Subject);
  Function *Parent = At ? At->getFunction() : cast<Function>(Subject);
  DiagnosticLocation Where = At && At->getDebugLoc() ? DiagnosticLocation(At->getDebugLoc())
                                                     : DiagnosticLocation(Parent->getSubprogram());
  Remark Message(RemarkPass, Name, Where, At ? At->getParent() : &Parent->getEntryBlock());
  Message << Text;
  OptimizationRemarkEmitter(Parent).emit(Message);
  return Message.isEnabled();
}

} // namespace

extern "C" {

// Kind: 0 passed, 1 missed, 2 analysis.
bool offload_remark(LLVMValueRef Subject, unsigned Kind, const char *Name, size_t NameLength, const char *Text,
                    size_t TextLength) {
  auto *Emit = Kind == 0   ? emit<OptimizationRemark>
               : Kind == 1 ? emit<OptimizationRemarkMissed>
                           : emit<OptimizationRemarkAnalysis>;
  return Emit(unwrap(Subject), {Name, NameLength}, {Text, TextLength});
}

bool offload_remarks_enabled(LLVMContextRef Context) {
  return unwrap(Context)->getLLVMRemarkStreamer() ||
         unwrap(Context)->getDiagHandlerPtr()->isAnyRemarkEnabled(RemarkPass);
}

// The caller frees the result with LLVMDisposeMessage.
char *offload_demangle(const char *Name, size_t Length) { return strdup(demangle({Name, Length}).c_str()); }

unsigned offload_operand_number(LLVMUseRef Operand) { return unwrap(Operand)->getOperandNo(); }

bool offload_is_interposable(LLVMValueRef Global) { return unwrap<GlobalValue>(Global)->isInterposable(); }

bool offload_has_exact_definition(LLVMValueRef Global) { return unwrap<GlobalValue>(Global)->hasExactDefinition(); }

bool offload_shares_comdat(LLVMValueRef F) {
  const Comdat *Group = unwrap<Function>(F)->getComdat();
  return Group && Group->getUsers().size() > 1;
}

bool offload_has_definitive_initializer(LLVMValueRef Global) {
  return unwrap<GlobalVariable>(Global)->hasDefinitiveInitializer();
}

bool offload_is_scalable(LLVMTypeRef T) { return unwrap(T)->isScalableTy(); }

LLVMValueRef offload_named_global(LLVMModuleRef M, const char *Name, size_t Length) {
  return wrap(unwrap(M)->getNamedValue({Name, Length}));
}

bool offload_is_atomic(LLVMValueRef Access) { return unwrap<Instruction>(Access)->isAtomic(); }

// Whether the access orders other memory accesses.
bool offload_is_ordering(LLVMValueRef Access) {
  Value *V = unwrap(Access);
  if (auto *Load = dyn_cast<LoadInst>(V))
    return isStrongerThanMonotonic(Load->getOrdering());
  if (auto *Store = dyn_cast<StoreInst>(V))
    return isStrongerThanMonotonic(Store->getOrdering());
  if (auto *Update = dyn_cast<AtomicRMWInst>(V))
    return isStrongerThanMonotonic(Update->getOrdering());
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(V))
    return isStrongerThanMonotonic(Exchange->getMergedOrdering());
  return isa<FenceInst>(V);
}

bool offload_is_volatile(LLVMValueRef Access) { return unwrap<Instruction>(Access)->isVolatile(); }

// Splits a GEP into a constant and scaled indices. Returns the number of indices, or -1 if there is no such form.
int offload_gep_terms(LLVMValueRef Gep, LLVMTargetDataRef Layout, int64_t *Constant, LLVMValueRef *Indices,
                      int64_t *Scales) {
  auto *Address = cast<GEPOperator>(unwrap(Gep));
  const DataLayout &DL = *unwrap(Layout);
  unsigned Width = DL.getIndexSizeInBits(Address->getPointerAddressSpace());
#if LLVM_VERSION_MAJOR >= 20
  SmallMapVector<Value *, APInt, 4> Terms;
#else
  MapVector<Value *, APInt> Terms;
#endif
  APInt Offset(Width, 0);
  if (Width > 64 || Address->getType()->isVectorTy() || !Address->collectOffset(DL, Width, Terms, Offset))
    return -1;
  *Constant = Offset.getSExtValue();
  for (auto &[Index, Scale] : Terms)
    *Indices++ = wrap(Index), *Scales++ = Scale.getSExtValue();
  return Terms.size();
}

// Bits: 1 may read, 2 may write, 4 only through its arguments, 8 convergent.
unsigned offload_function_properties(LLVMValueRef Callee) {
  auto *F = unwrap<Function>(Callee);
  bool Reads = !F->onlyWritesMemory(), Writes = !F->onlyReadsMemory();
  return Reads | Writes << 1 | F->onlyAccessesArgMemory() << 2 | F->isConvergent() << 3;
}

bool offload_may_write(LLVMValueRef At) { return unwrap<Instruction>(At)->mayWriteToMemory(); }

bool offload_cannot_be_duplicated(LLVMValueRef Call) {
  return unwrap<CallBase>(Call)->isMustTailCall() || unwrap<CallBase>(Call)->cannotDuplicate();
}

bool offload_argument_is_not_captured(LLVMValueRef Call, unsigned Index) {
  return unwrap<CallBase>(Call)->doesNotCapture(Index);
}

bool offload_has_block_address(LLVMValueRef F) {
  return any_of(*unwrap<Function>(F), [](BasicBlock &Block) { return Block.hasAddressTaken(); });
}

void offload_remove_predecessor(LLVMBasicBlockRef Block, LLVMBasicBlockRef From) {
  unwrap(Block)->removePredecessor(unwrap(From), /*KeepOneInputPHIs=*/true);
}

// A declaration like the function and next to it, with more parameters at the end.
LLVMValueRef offload_declare_clone(LLVMValueRef F, LLVMTypeRef *Extra, unsigned Count) {
  Function *Original = unwrap<Function>(F);
  SmallVector<Type *> Parameters(Original->getFunctionType()->params());
  Parameters.append(unwrap(Extra), unwrap(Extra) + Count);
  Function *Clone = Function::Create(FunctionType::get(Original->getReturnType(), Parameters, Original->isVarArg()),
                                    Original->getLinkage(), Original->getAddressSpace());
  Original->getParent()->getFunctionList().insertAfter(Original->getIterator(), Clone);
  Clone->copyAttributesFrom(Original);
  return wrap(Clone);
}

// A declaration with the function's type and calling convention, and the attributes of its result and parameters.
LLVMValueRef offload_declare_like(LLVMValueRef F) {
  Function *Model = unwrap<Function>(F);
  Function *Declaration = Function::Create(Model->getFunctionType(), GlobalValue::ExternalLinkage,
                                           Model->getAddressSpace(), "", Model->getParent());
  Declaration->setCallingConv(Model->getCallingConv());
  Declaration->setAttributes(Model->getAttributes().removeFnAttributes(Model->getContext()));
  return wrap(Declaration);
}

void offload_make_internal(LLVMValueRef F) {
  Function *Defined = unwrap<Function>(F);
  Defined->setVisibility(GlobalValue::DefaultVisibility);
  Defined->setDLLStorageClass(GlobalValue::DefaultStorageClass);
  Defined->setLinkage(GlobalValue::InternalLinkage);
  Defined->setComdat(nullptr);
}

// Makes such a declaration an internal function, with a copy of the original's body.
void offload_define_clone(LLVMValueRef Declaration, LLVMValueRef F) {
  Function *Clone = unwrap<Function>(Declaration), *Original = unwrap<Function>(F);
  ValueToValueMapTy Map;
  for (Argument &Parameter : Original->args()) {
    Map[&Parameter] = Clone->getArg(Parameter.getArgNo());
    Map[&Parameter]->setName(Parameter.getName());
  }
  SmallVector<ReturnInst *> Returns;
  CloneFunctionInto(Clone, Original, Map, CloneFunctionChangeType::LocalChangesOnly, Returns);
  offload_make_internal(Declaration);
}

void offload_move_body(LLVMValueRef Declaration, LLVMValueRef F) {
  Function *Clone = unwrap<Function>(Declaration), *Original = unwrap<Function>(F);
  Clone->splice(Clone->begin(), Original);
  for (Argument &Parameter : Original->args())
    Parameter.replaceAllUsesWith(Clone->getArg(Parameter.getArgNo()));
  Clone->copyMetadata(Original, 0);
  Original->clearMetadata();
}

// Makes an indirect call a direct one. With Tests, that only happens if its pointer is Callee, and the call stays.
void offload_promote_call(LLVMValueRef Call, LLVMValueRef Callee, bool Tests) {
  if (Tests)
    promoteCallWithIfThenElse(*unwrap<CallBase>(Call), unwrap<Function>(Callee));
  else
    promoteCall(*unwrap<CallBase>(Call), unwrap<Function>(Callee));
}

// Replaces an atomicrmw or a cmpxchg by a plain load and store.
void offload_lower_atomic(LLVMValueRef Update) {
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(unwrap(Update)))
    lowerAtomicCmpXchgInst(Exchange);
  else
    lowerAtomicRMWInst(unwrap<AtomicRMWInst>(Update));
}

void offload_move_before(LLVMValueRef Instr, LLVMValueRef Anchor) {
  auto *Before = unwrap<Instruction>(Anchor);
  unwrap<Instruction>(Instr)->moveBefore(*Before->getParent(), Before->getIterator());
}

// Gives a call the attributes of its callee's result and parameters, some of which belong to the calling convention.
void offload_match_callee(LLVMValueRef Call) {
  auto *C = unwrap<CallBase>(Call);
  C->setAttributes(C->getCalledFunction()->getAttributes().removeFnAttributes(C->getContext()));
}

// Makes an atomic access one that only needs to be atomic within a scope.
void offload_set_scope(LLVMValueRef Access, const char *Scope) {
  auto *I = unwrap<Instruction>(Access);
  SyncScope::ID Id = I->getContext().getOrInsertSyncScopeID(Scope);
  if (auto *Load = dyn_cast<LoadInst>(I))
    Load->setSyncScopeID(Id);
  else if (auto *Store = dyn_cast<StoreInst>(I))
    Store->setSyncScopeID(Id);
  else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(I))
    Exchange->setSyncScopeID(Id);
  else
    cast<AtomicRMWInst>(I)->setSyncScopeID(Id);
}

// Replaces a plain call by one of Callee, with more arguments at the end.
LLVMValueRef offload_extend_call(LLVMValueRef Call, LLVMValueRef Callee, LLVMValueRef *Extra, unsigned Count) {
  auto *Old = unwrap<CallInst>(Call);
  SmallVector<Value *> Arguments(Old->args());
  for (unsigned I = 0; I < Count; ++I)
    Arguments.push_back(unwrap(Extra[I]));
  SmallVector<OperandBundleDef> Bundles;
  Old->getOperandBundlesAsDefs(Bundles);
  CallInst *New = IRBuilder<>(Old).CreateCall(unwrap<Function>(Callee), Arguments, Bundles);
  New->setAttributes(Old->getAttributes());
  New->setCallingConv(Old->getCallingConv());
  New->copyMetadata(*Old);
  New->takeName(Old);
  Old->replaceAllUsesWith(New);
  Old->eraseFromParent();
  return wrap(New);
}

// Erases an instruction. An invoke leaves a branch to its normal destination.
void offload_erase_instruction(LLVMValueRef Instr) {
  auto *I = unwrap<Instruction>(Instr);
  if (auto *Invoke = dyn_cast<InvokeInst>(I))
    I = changeToCall(Invoke);
  I->eraseFromParent();
}

// Takes back a `tail` mark, and with Forever keeps later passes from adding one.
void offload_clear_tail_call(LLVMValueRef Call, bool Forever) {
  auto *C = dyn_cast<CallInst>(unwrap(Call));
  if (C && !C->isMustTailCall() && (Forever || C->isTailCall()))
    C->setTailCallKind(Forever ? CallInst::TCK_NoTail : CallInst::TCK_None);
}

void offload_set_pointer_operand(LLVMValueRef Instr, unsigned Index, LLVMValueRef Pointer) {
  auto *I = unwrap<Instruction>(Instr);
  I->setOperand(Index, unwrap(Pointer));
  if (isa<GetElementPtrInst>(I))
    I->mutateType(unwrap(Pointer)->getType());
}

void offload_demote_to_stack(LLVMValueRef Instr) { DemoteRegToStack(*unwrap<Instruction>(Instr)); }

void offload_expand_constant_users(LLVMValueRef Global) {
  convertUsersOfConstantsToInstructions({unwrap<Constant>(Global)});
}

// Replaces the variable by one that differs only in its address space. Its users get a cast.
void offload_move_variable(LLVMValueRef Variable, unsigned AddressSpace) {
  auto *Old = unwrap<GlobalVariable>(Variable);
  auto *New = new GlobalVariable(*Old->getParent(), Old->getValueType(), Old->isConstant(), Old->getLinkage(),
                                 Old->hasInitializer() ? Old->getInitializer() : nullptr, "", Old,
                                 Old->getThreadLocalMode(), AddressSpace);
  New->copyAttributesFrom(Old);
  New->setComdat(Old->getComdat());
  New->copyMetadata(Old, 0);
  New->takeName(Old);
  Old->replaceAllUsesWith(ConstantExpr::getPointerCast(New, Old->getType()));
  Old->eraseFromParent();
}

void offload_drop_body(LLVMValueRef F) { unwrap<Function>(F)->dropAllReferences(); }

void offload_drop_dead_constant_users(LLVMValueRef Global) { unwrap<Constant>(Global)->removeDeadConstantUsers(); }

// Moves the instruction and all after it to a new block, which the old one branches to.
LLVMBasicBlockRef offload_split_block(LLVMValueRef Instr, const char *Name) {
  auto *I = unwrap<Instruction>(Instr);
  return wrap(I->getParent()->splitBasicBlock(I, Name));
}

void offload_build_fence(LLVMBuilderRef Builder, bool Acquire, const char *Scope) {
  unwrap(Builder)->CreateFence(Acquire ? AtomicOrdering::Acquire : AtomicOrdering::Release,
                               unwrap(Builder)->getContext().getOrInsertSyncScopeID(Scope));
}

void offload_build_keep_alive(LLVMBuilderRef Builder, LLVMValueRef Pointer) {
  IRBuilder<> &At = *unwrap(Builder);
  OperandBundleDef NoBytes("dereferenceable", std::vector<Value *>{unwrap(Pointer), At.getInt64(0)});
  At.CreateCall(At.GetInsertBlock()->getModule()->getOrInsertFunction("llvm.assume", At.getVoidTy(), At.getInt1Ty()),
                {At.getTrue()}, {NoBytes});
}

bool offload_is_option_given(const char *Name) {
  cl::Option *Option = cl::getRegisteredOptions().lookup(Name);
  return Option && Option->getNumOccurrences() > 0;
}

void offload_set_option(const char *Name, const char *Value) {
  if (cl::Option *Option = cl::getRegisteredOptions().lookup(Name))
    Option->addOccurrence(0, Name, Value);
}

void offload_append_to_compiler_used(LLVMModuleRef M, LLVMValueRef *Globals, unsigned Count) {
  SmallVector<GlobalValue *> List;
  for (unsigned I = 0; I < Count; ++I)
    List.push_back(unwrap<GlobalValue>(Globals[I]));
  appendToCompilerUsed(*unwrap(M), List);
}

} // extern "C"
