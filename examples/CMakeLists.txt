# A project that uses an installed offload-plugin. docs/usage.md shows how to configure it.
cmake_minimum_required(VERSION 3.21)
project(RowFilter C)

find_package(OffloadPlugin REQUIRED)

set(GPU gfx90a CACHE STRING "The GPU to compile for, such as gfx90a or sm_80")

add_executable(row_filter row_filter.c)
target_compile_options(row_filter PRIVATE -O2 -fopenmp --offload-arch=${GPU})
target_link_options(row_filter PRIVATE -O2 -fopenmp --offload-arch=${GPU})
target_link_libraries(row_filter PRIVATE OffloadPlugin::plugin)
