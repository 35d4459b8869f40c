# The `check` target and ctest both run the lit suite.

find_program(OFFLOAD_PLUGIN_LIT NAMES lit llvm-lit lit.py
  HINTS "${PROJECT_SOURCE_DIR}/.toolchain/venv/bin" PATHS "${llvm_prefix}/bin" "${llvm_prefix}/build/utils/lit")
if(OFFLOAD_PLUGIN_LIT)
  set(run_lit "${OFFLOAD_PLUGIN_LIT}" --succinct --verbose "${PROJECT_SOURCE_DIR}/lit-tests"
    "-Dllvm=${llvm_prefix}" "-Dplugin=${plugin}")
else()
  message(STATUS "offload-plugin: lit was not found, so the tests will fail; scripts/setup installs it")
  set(run_lit sh -c "echo lit was not found: run scripts/setup, then cmake again >&2 && false")
endif()

enable_testing()
add_test(NAME lit COMMAND ${run_lit})
add_custom_target(check COMMAND ${run_lit} USES_TERMINAL VERBATIM)
add_dependencies(check offload-plugin)
