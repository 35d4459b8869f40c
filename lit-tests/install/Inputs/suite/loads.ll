; REQUIRES: offload-plugin
; RUN: test -f %offload-plugin
; RUN: opt %offload-plugin-opt -passes=openmp-offload -disable-output "%s"
; RUN: clang %offload-plugin-clang -Wno-override-module -c "%s" -o "%t.o"
