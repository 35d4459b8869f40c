cmake_minimum_required(VERSION 3.21...3.31)

file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(OffloadPlugin VERSION ${version} LANGUAGES NONE
  DESCRIPTION "An LLVM pass plugin for OpenMP on AMD and NVIDIA GPUs")

# Under FetchContent, the compilers of the enclosing project decide the LLVM version.
if(PROJECT_IS_TOP_LEVEL)
  enable_language(C CXX)
endif()

set(OFFLOAD_PLUGIN_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo keeps what it builds")
set(OFFLOAD_PLUGIN_CARGO_PROFILE release CACHE STRING "The cargo profile: release or dev")
set(OFFLOAD_PLUGIN_PREBUILT "" CACHE FILEPATH "A liboffload.so to use instead of running cargo")

include(cmake/OffloadPluginCompilers.cmake)
include(cmake/OffloadPluginTarget.cmake)
include(cmake/SelectLLVM.cmake)
include(cmake/Build.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Check.cmake)
  include(cmake/Install.cmake)
else()
  offload_plugin_require_compilers(${llvm_major})
  offload_plugin_add_target("${plugin}" ${llvm_major} GLOBAL)
  add_dependencies(OffloadPlugin::plugin offload-plugin)
endif()
