# Which compilers can load the plugin. A project that compiles some language with another compiler lists the
# languages that do use the plugin in OFFLOAD_PLUGIN_LANGUAGES.

function(offload_plugin_languages result)
  if(NOT DEFINED OFFLOAD_PLUGIN_LANGUAGES)
    set(OFFLOAD_PLUGIN_LANGUAGES C CXX Fortran)
  endif()
  set(${result} "${OFFLOAD_PLUGIN_LANGUAGES}" PARENT_SCOPE)
endfunction()

# Sets `result` to the LLVM major version of a language's compiler, or to "" if that is not clang or flang.
function(offload_plugin_compiler_major language result)
  set(major "")
  if("${CMAKE_${language}_COMPILER_ID}" MATCHES "^(Clang|LLVMFlang)$")
    string(REGEX MATCH "^[0-9]+" major "${CMAKE_${language}_COMPILER_VERSION}")
  endif()
  set(${result} "${major}" PARENT_SCOPE)
endfunction()

# Sets `result` to the first enabled language that is compiled by clang or flang, or to "".
function(offload_plugin_leading_language result)
  set(${result} "" PARENT_SCOPE)
  offload_plugin_languages(languages)
  foreach(language IN LISTS languages)
    offload_plugin_compiler_major(${language} major)
    if(major)
      set(${result} ${language} PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

# Sets `result` to the reason why some enabled compiler cannot load a plugin built for `llvm_major`, or to "".
function(offload_plugin_check_compilers llvm_major result)
  set(${result} "" PARENT_SCOPE)
  offload_plugin_languages(languages)
  foreach(language IN LISTS languages)
    offload_plugin_compiler_major(${language} major)
    if(CMAKE_${language}_COMPILER_LOADED AND NOT major STREQUAL llvm_major)
      set(driver_C clang)
      set(driver_CXX clang++)
      set(driver_Fortran flang)
      if(llvm_major LESS 20)
        set(driver_Fortran flang-new)
      endif()
      set(driver "${driver_${language}}")
      string(CONCAT reason
        "offload-plugin for LLVM ${llvm_major} needs ${driver} ${llvm_major}, but the ${language} compiler is "
        "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION} (${CMAKE_${language}_COMPILER}). "
        "Configure a new build directory with -DCMAKE_${language}_COMPILER=${driver}-${llvm_major}, or leave "
        "${language} out of OFFLOAD_PLUGIN_LANGUAGES.")
      set(${result} "${reason}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

function(offload_plugin_require_compilers llvm_major)
  offload_plugin_check_compilers(${llvm_major} reason)
  if(reason)
    message(FATAL_ERROR "${reason}")
  endif()
endfunction()
